package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Predicate;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import workloads.Churned;
import workloads.Compile;
import workloads.Inlined;
import workloads.Stubs;

/** JDK 25's CPU-time sampler on the same workloads. Its figures stand in the first column. */
final class FlightRecorderFigures implements Figure {
    private static final String SAMPLE = "jdk.CPUTimeSample";

    @Override
    public List<Row> measure(Lab lab) {
        List<RecordedEvent> stubs = samples(lab.workload(Stubs.class, 5));
        List<RecordedEvent> compile = samples(lab.workload(Compile.class, 10, ShareUnder.SOURCES));
        List<RecordedEvent> inlined = samples(lab.workload(Inlined.class, 5));
        List<RecordedEvent> informed = samples(
                lab.workload(Inlined.class, 5).flags("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints"));
        List<RecordedEvent> computing = samples(lab.workload(Churned.class, 5).flags("-Xmx128m")).stream()
                .filter(holding("compute"))
                .toList();
        Predicate<RecordedEvent> biased = sample -> sample.getBoolean("biased");
        return List.of(
                row("Stubs: biased", ofWorkload(stubs), biased),
                row("Compile: samples that hold main", ofWorkload(compile), holding("main")),
                row("Compile: biased", ofWorkload(compile), biased),
                row("Inlined: samples that hold divide", ofWorkload(inlined), holding("divide")),
                row("The same with DebugNonSafepoints", ofWorkload(informed), holding("divide")),
                row("Requests: compute under handle", computing, holding("handle")));
    }

    private static Row row(String name, List<RecordedEvent> samples, Predicate<RecordedEvent> test) {
        return Row.alone(
                "JFR, " + name, "%.2f%%", 100.0 * samples.stream().filter(test).count() / samples.size(), "");
    }

    private static Predicate<RecordedEvent> holding(String method) {
        return sample -> sample.getStackTrace() != null
                && sample.getStackTrace().getFrames().stream()
                        .anyMatch(frame -> frame.getMethod().getName().equals(method));
    }

    private static List<RecordedEvent> ofWorkload(List<RecordedEvent> samples) {
        return samples.stream()
                .filter(sample -> sample.getThread() != null
                        && OwnThread.NAME.equals(sample.getThread().getJavaName()))
                .toList();
    }

    private static List<RecordedEvent> samples(Jvm workload) {
        Jvm.Result result = workload.flags(
                        "-XX:FlightRecorderOptions:stackdepth=2048",
                        "-XX:StartFlightRecording:filename=out.jfr,settings=none,+" + SAMPLE + "#enabled=true,+"
                                + SAMPLE + "#throttle=1ms,+" + SAMPLE + "#stackTrace=true")
                .run()
                .succeeded();
        try {
            return RecordingFile.readAllEvents(result.folder().resolve("out.jfr")).stream()
                    .filter(event -> event.getEventType().getName().equals(SAMPLE))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
