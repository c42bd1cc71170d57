package dev.sonde.codec;

import dev.sonde.codec.collapsed.CollapsedReader;
import dev.sonde.codec.html.EmbeddedReader;
import dev.sonde.codec.jfr.JfrReader;
import dev.sonde.codec.pprof.PprofReader;
import dev.sonde.io.BoundedInputStream;
import dev.sonde.io.FileErrors;
import dev.sonde.io.LineReader;
import dev.sonde.model.ProfileData;
import dev.sonde.report.FlameGraphPage;
import dev.sonde.report.TextTable;
import dev.sonde.sample.Metric;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Tells a file's format from its first bytes, and hands it to that format's reader. */
final class ProfileReader {

    private static final byte[] GZIP = {0x1F, (byte) 0x8B};
    private static final byte[] JFR = {'F', 'L', 'R', 0};
    private static final int LOOK_AHEAD = 512;
    private static final int BUFFER = 1 << 16;

    private static final Pattern OLD_PPROF = Pattern.compile(
            "(?:heap|goroutine|threadcreate) profile: |--- (?:contention|mutex|threadz|heapz|growthz|symbol)");

    private ProfileReader() {}

    /** @param unnamed the metric of collapsed text, which names none */
    static List<ProfileData> read(Path file, Metric unnamed) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("it is a folder");
        }
        try (InputStream raw = new BufferedInputStream(new BoundedInputStream(Files.newInputStream(file)), BUFFER)) {
            if (!startsWith(start(raw), GZIP)) {
                return read(raw, file, Files.isRegularFile(file), unnamed);
            }
            try (InputStream in = new BufferedInputStream(new BoundedInputStream(gunzip(raw)), BUFFER)) {
                return read(in, file, false, unnamed);
            }
        }
    }

    private static InputStream gunzip(InputStream raw) throws IOException {
        // Java 22 looks for a further member of a joined file only if some bytes are said to be available.
        InputStream endless = new FilterInputStream(raw) {
            @Override
            public int available() {
                return 1;
            }
        };
        try {
            return new GZIPInputStream(endless, BUFFER);
        } catch (EOFException | ZipException e) {
            throw new IOException("its gzip header, at byte 0, is damaged or cut off", e);
        }
    }

    private static List<ProfileData> read(InputStream in, Path file, boolean seekable, Metric unnamed)
            throws IOException {
        byte[] start = start(in);
        if (startsWith(start, JFR)) {
            return seekable ? JfrReader.read(file) : unpackedJfr(in);
        }
        return PprofReader.recognises(start) ? PprofReader.read(in) : List.of(text(new LineReader(in), file, unnamed));
    }

    /** As many as there are, even if the stream is damaged after them; its reader will meet that again. */
    private static byte[] start(InputStream in) throws IOException {
        byte[] bytes = new byte[LOOK_AHEAD];
        int count = 0;
        in.mark(LOOK_AHEAD);
        try {
            for (int next; count < LOOK_AHEAD && (next = in.read()) >= 0; ) {
                bytes[count++] = (byte) next;
            }
        } catch (IOException e) {
            if (count == 0) {
                throw e;
            }
        }
        in.reset();
        return Arrays.copyOf(bytes, count);
    }

    private static boolean startsWith(byte[] bytes, byte[] magic) {
        return bytes.length >= magic.length && Arrays.equals(bytes, 0, magic.length, magic, 0, magic.length);
    }

    private static List<ProfileData> unpackedJfr(InputStream in) throws IOException {
        Path copy = Files.createTempFile("sonde", ".jfr");
        try {
            List<String> warnings = List.of();
            try (OutputStream out = Files.newOutputStream(copy)) {
                in.transferTo(out);
            } catch (BoundedInputStream.DamagedException e) {
                warnings = List.of(FileErrors.keptBefore(e));
            }
            List<String> found = warnings;
            return JfrReader.read(copy).stream().map(data -> data.warned(found)).toList();
        } finally {
            Files.deleteIfExists(copy);
        }
    }

    private static ProfileData text(LineReader lines, Path file, Metric unnamed) throws IOException {
        String first = lines.next();
        // A profile without samples is saved as collapsed text without lines.
        if (first == null && !FileFormat.COLLAPSED.names(file)) {
            throw new IOException("it is empty");
        }
        if (first != null && first.startsWith("<") && !CollapsedReader.isStack(first)) {
            return page(first, lines);
        }
        if (first != null && (first.startsWith(TextTable.WARNING) || TextTable.isHeadline(first))) {
            throw new IOException(
                    "it is a table of methods, which holds no stacks. Save the profile as .html to be able to read it again");
        }
        if (first != null && OLD_PPROF.matcher(first).lookingAt()) {
            throw new IOException(
                    "it is in one of pprof's old text formats. Convert it with: go tool pprof -proto FILE > out.pb.gz");
        }
        return CollapsedReader.read(first, lines, unnamed);
    }

    private static ProfileData page(String first, LineReader lines) throws IOException {
        for (String line = first; line != null; line = lines.next()) {
            if (line.endsWith(FlameGraphPage.DATA_TAG)) {
                return EmbeddedReader.read(lines);
            }
        }
        throw lines.error(
                "the page ends without a profile, so it is cut off or Sonde did not save it. " + FileErrors.READABLE);
    }
}
