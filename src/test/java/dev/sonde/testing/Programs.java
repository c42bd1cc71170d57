package dev.sonde.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import workloads.Churned;
import workloads.Compile;
import workloads.Relay;
import workloads.Requests;

/** Runs the workloads from inside a test. */
public final class Programs {
    private Programs() {}

    /** Has javac compile a small program again and again, and at least once. */
    public static void compile(double seconds) throws IOException {
        Path sources = Scratch.folder();
        Files.writeString(sources.resolve("Words.java"), """
                import java.util.*;
                import java.util.stream.*;
                public class Words {
                    sealed interface Part permits Word, Gap {}
                    record Word(String text) implements Part {}
                    record Gap(int width) implements Part {}
                    static Map<Integer, List<String>> byLength(List<Part> parts) {
                        return parts.stream()
                                .map(part -> switch (part) {
                                    case Word(String text) -> text;
                                    case Gap(int width) -> " ".repeat(width);
                                })
                                .collect(Collectors.groupingBy(String::length, TreeMap::new, Collectors.toList()));
                    }
                }
                """);
        System.setProperty("java.io.tmpdir", sources.toString());
        Compile.main(new String[] {Double.toString(seconds), sources.toString()});
    }

    /** Runs Requests while another thread's garbage keeps the collector moving its frozen frames. */
    public static void requests(double seconds) {
        Churned.main(new String[] {Double.toString(seconds)});
    }

    /** The share of the samples in Requests' computing that hold every one of its callers. */
    public static double wholeRequests(Profile profile) {
        return Samples.share(
                profile.filter(sample -> Samples.names(sample.frames()).contains("workloads.Requests.compute")),
                sample -> Samples.holds(sample, "handle")
                        && Collections.frequency(Samples.names(sample.frames()), "workloads.Requests.layer") == 41);
    }

    /**
     * Does the work once running virtual threads have frames, which the portable sampler gets from a Flight Recorder
     * that it starts in the background.
     */
    public static <E extends Throwable> void withVirtualFrames(Settings settings, Sonde.Work<E> work) throws E {
        try (Recorder recorder = Sonde.start(settings)) {
            while (recorder.snapshot().share("Requests.compute") == 0) {
                Requests.main(new String[] {"0.1", "20"});
            }
            work.run();
        }
    }

    public static void relay(long millis) {
        Work.repeat(millis, Relay::laps);
    }

    /** Nearly every sample of {@link #relay} is exact, and nearly every exact one is true. */
    public static void assertRelayIsInOrder(Profile profile) {
        Profile exact = profile.filter(sample -> sample.accuracy() == Sample.Accuracy.EXACT);
        List<Sample> wrong = exact.samples().filter(sample -> !inOrder(sample)).toList();

        assertThat(exact.share("Relay.fifth")).isGreaterThan(0.5);
        assertThat(exact.trust().samples()).isGreaterThan(profile.trust().samples() * 99 / 100);
        assertThat(wrong.stream().map(Sample::frames))
                .hasSizeLessThanOrEqualTo((int) (2 + exact.trust().samples() / 1000));
    }

    public static boolean inOrder(Sample sample) {
        List<String> methods = sample.frames().reversed().stream()
                .filter(frame -> frame.className().startsWith("workloads.Relay"))
                .map(CallFrame::methodName)
                .filter(method -> !method.equals("<clinit>") && !method.equals("<init>") && !method.equals("main"))
                .toList();
        for (int i = 0; i < methods.size(); i++) {
            if (!methods.get(i).equals(i == 0 ? "laps" : Relay.ORDER.get((i - 1) % Relay.ORDER.size()))) {
                return false;
            }
        }
        return sample.frames().getLast().methodName().equals("main");
    }
}
