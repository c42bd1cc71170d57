package dev.sonde.fuzz;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.report.Summary;
import dev.sonde.report.VersionOne;
import dev.sonde.sample.Metric;
import dev.sonde.sample.Trust;
import dev.sonde.testing.Scratch;
import dev.sonde.testing.Work;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import jdk.jfr.Recording;

/** What the readers of profiles promise for any bytes, and the inputs from which a fuzzer starts. */
final class ProfileTrials {
    private static final Pattern PLAIN_WORDS = Pattern.compile("Cannot read \\S+: (?!null\\.|\\w+Exception\\.).+");
    static final List<String> OUTPUTS = List.of("x.txt", "x.collapsed", "x.pb.gz", "x.jfr", "x.html");

    private ProfileTrials() {}

    /** The file's profiles, or none if it is refused in plain words. */
    static List<ProfileData> read(Path file, Metric unnamed) {
        try {
            return Formats.readAll(file, unnamed);
        } catch (UncheckedIOException e) {
            if (!PLAIN_WORDS.matcher(e.getMessage()).lookingAt() || e.getCause().getCause() instanceof Error) {
                throw e;
            }
            return List.of();
        }
    }

    /** Whatever could be read must be fit to print and to convert. */
    static void use(ProfileData data, int output) throws IOException {
        Trust trust = data.trust();
        if (data.total() < 0
                || trust.samples() < 0
                || trust.lost() < 0
                || data.duration().isNegative()) {
            throw new AssertionError("A figure is negative: " + data.total() + " in " + data.duration() + ", " + trust);
        }
        var _ = new Summary(data).text();
        Formats.write(List.of(data), Path.of(OUTPUTS.get(output % OUTPUTS.size())), OutputStream.nullOutputStream());
    }

    static List<byte[]> pages() throws IOException {
        List<byte[]> pages = new ArrayList<>();
        for (byte[] page : each("x.html")) {
            String text = new String(page, StandardCharsets.UTF_8);
            int from = text.lastIndexOf('<', text.indexOf("\nsonde-profile "));
            pages.add(text.substring(from, text.indexOf("</script>", from) + 9).getBytes(StandardCharsets.UTF_8));
        }
        return pages;
    }

    static List<byte[]> collapsed() throws IOException {
        List<byte[]> texts = new ArrayList<>(each("x.collapsed"));
        String foreign = "# a\r\n[main tid=7];a/B.c(I)V:12_[j];a/B$$Lambda.0x01.run_[i];read_[k];int[]_[i]\t3\r\n";
        texts.add(foreign.getBytes(StandardCharsets.UTF_8));
        texts.add(foreign.getBytes(StandardCharsets.UTF_16));
        return texts;
    }

    /** A fuzzer cannot see through gzip, and the reader does without it. */
    static List<byte[]> pprof() throws IOException {
        byte[] all = saved(VersionOne.profiles(), "x.pb.gz");
        List<byte[]> files = new ArrayList<>(List.of(all));
        for (byte[] packed : List.of(all, each("x.pb.gz").getFirst())) {
            try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(packed))) {
                byte[] plain = in.readAllBytes();
                String text = new String(plain, StandardCharsets.ISO_8859_1);
                files.add(plain);
                files.add(text.replace("sonde", "other").getBytes(StandardCharsets.ISO_8859_1));
            }
        }
        return files;
    }

    static List<byte[]> jfr() throws IOException {
        byte[] own = saved(VersionOne.profiles(), "x.jfr");
        // Without Sonde's own event, the same samples are read as another profiler's.
        String foreign = new String(own, StandardCharsets.ISO_8859_1).replace("sonde.Profile", "other.Profile");
        return List.of(own, foreign.getBytes(StandardCharsets.ISO_8859_1), recordedByTheJdk());
    }

    private static byte[] recordedByTheJdk() throws IOException {
        Path file = Scratch.folder().resolve("jdk.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            recording.enable("jdk.ActiveSetting");
            recording.start();
            Work.burn(100);
            recording.dump(file);
        }
        return Files.readAllBytes(file);
    }

    private static List<byte[]> each(String name) throws IOException {
        List<byte[]> files = new ArrayList<>();
        for (ProfileData data : VersionOne.profiles()) {
            files.add(saved(List.of(data), name));
        }
        return files;
    }

    private static byte[] saved(List<ProfileData> profiles, String name) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Formats.write(profiles, Path.of(name), out);
        return out.toByteArray();
    }
}
