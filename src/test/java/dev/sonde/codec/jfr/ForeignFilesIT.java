package dev.sonde.codec.jfr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;

/** Records with the JDK and with async-profiler, and holds Sonde's reading against the JDK's parser. */
class ForeignFilesIT {
    private static final long MS = Examples.MS;
    private static final String LOCK = "java.util.concurrent.locks.ReentrantLock";

    @Test
    void aRecordingOfTheJdkIsRead() throws IOException {
        Path file = Jvm.of(Recorded.class, "jdk.jfr")
                .flags("-XX:TieredStopAtLevel=1")
                .run()
                .succeeded()
                .folder()
                .resolve("jdk.jfr");
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        List<ProfileData> profiles = JfrReader.read(file);

        ProfileData cpu = profiles.getFirst();
        List<RecordedEvent> samples = JdkParserTest.named("jdk.ExecutionSample", events);
        assertThat(cpu.metric()).isEqualTo(Metric.CPU);
        assertThat(cpu.total()).isEqualTo(samples.size() * 5L * MS);
        assertThat(cpu.provenance().warnings()).isEmpty();
        assertThat(cpu.events().stream().map(event -> event.threadId() + " " + top(event)))
                .containsExactlyInAnyOrderElementsOf(samples.stream()
                        .map(event -> event.getThread("sampledThread").getJavaThreadId() + " " + top(event))
                        .toList());
        assertThat(cpu.events().getFirst().time())
                .isBetween(cpu.start(), cpu.start().plus(cpu.duration()));
        assertThat(cpu.events())
                .anyMatch(event -> event.flaw() == Flaw.TRUNCATED
                        && event.frames().getLast().equals(Frame.TRUNCATED));

        ProfileData alloc = of(Metric.ALLOC, profiles);
        assertThat(alloc.total()).isEqualTo(sum("jdk.ObjectAllocationSample", "weight", events));
        assertThat(alloc.events()).anyMatch(event -> event.threadName().equals("keeper") && isOf("byte[]", event));
        assertThat(of(Metric.LIVE, profiles).events())
                .hasSameSizeAs(JdkParserTest.named("jdk.OldObjectSample", events))
                .anyMatch(event -> isOf("byte[]", event));
        assertLocks(of(Metric.LOCK, profiles));

        byte[] bytes = Files.readAllBytes(file);
        ProfileData cut = JfrReader.read(Examples.file(Arrays.copyOf(bytes, bytes.length - 1000)))
                .getFirst();
        assertThat(cut.events()).isNotEmpty();
        assertThat(cut.provenance().warnings()).anyMatch(warning -> warning.startsWith(Provenance.DAMAGED));
    }

    @Test
    void aRecordingOfAsyncProfilerIsRead() throws IOException {
        Path library = Scratch.folder().resolve("libasyncProfiler.so");
        try (InputStream in = getClass().getResourceAsStream("/linux-x64/libasyncProfiler.so")) {
            Files.copy(Objects.requireNonNull(in), library);
        }
        String options = "=start,event=ctimer,interval=2ms,wall=7ms,alloc=64k,live,lock=0,file=async.jfr";
        Path file = Jvm.of(Recorded.class)
                .flags("-agentpath:" + library + options)
                .run()
                .succeeded()
                .folder()
                .resolve("async.jfr");
        List<RecordedEvent> events = RecordingFile.readAllEvents(file);
        List<ProfileData> profiles = JfrReader.read(file);

        assertThat(profiles)
                .extracting(ProfileData::metric)
                .containsExactly(Metric.CPU, Metric.WALL, Metric.ALLOC, Metric.LIVE, Metric.LOCK);
        assertThat(profiles).allMatch(data -> data.provenance().warnings().isEmpty());
        ProfileData cpu = profiles.getFirst();
        assertThat(cpu.total())
                .isEqualTo(JdkParserTest.named("jdk.ExecutionSample", events).size() * 2L * MS);
        assertThat(cpu.events().stream().flatMap(event -> event.frames().stream()))
                .anyMatch(frame -> frame.name().equals("dev.sonde.codec.jfr.Recorded.compute") && frame.line() > 0);
        ProfileData wall = of(Metric.WALL, profiles);
        assertThat(wall.total()).isEqualTo(sum("profiler.WallClockSample", "samples", events) * 7 * MS);
        assertThat(wall.events()).anyMatch(event -> event.count() > 1 && event.state() == Thread.State.WAITING);
        assertThat(wall.events())
                .anyMatch(event -> event.threadId() < 0
                        && event.frames().contains(Frame.function("Thread::call_run", Kind.NATIVE)));
        assertThat(of(Metric.ALLOC, profiles).total())
                .isEqualTo(sum("jdk.ObjectAllocationInNewTLAB", "tlabSize", events));
        assertThat(of(Metric.LIVE, profiles).events()).anyMatch(event -> isOf("byte[]", event));
        assertLocks(of(Metric.LOCK, profiles));
    }

    @Test
    void theModuleOfFlightRecorderIsNotNeeded() throws IOException {
        Jvm.Result result = Jvm.of(
                        Copy.class, Examples.file(Examples.allMetrics()).toString())
                .flags("--limit-modules", "java.base")
                .run()
                .succeeded();
        assertThat(Examples.content(JfrReader.read(result.folder().resolve("copy.jfr"))))
                .isEqualTo(Examples.content(Examples.allMetrics()));
    }

    static final class Copy {
        private Copy() {}

        public static void main(String[] arguments) throws IOException {
            try (OutputStream out = Files.newOutputStream(Path.of("copy.jfr"))) {
                JfrWriter.write(JfrReader.read(Path.of(arguments[0])), out);
            }
        }
    }

    private static void assertLocks(ProfileData lock) {
        List<Event> waits = lock.events().stream()
                .filter(event -> event.threadName().equals("waiter"))
                .toList();
        assertThat(waits).anyMatch(event -> isOf("java.lang.Object", event) && event.weight() > MS);
        assertThat(waits).anyMatch(event -> isOf(LOCK, event) && event.weight() > MS);
        assertThat(lock.events())
                .noneMatch(event -> event.stack().frame().name().contains("CountDownLatch"));
        assertThat(waits.stream().flatMap(event -> event.frames().stream()))
                .anyMatch(frame -> frame.name().equals("dev.sonde.codec.jfr.Recorded$$Lambda.run"));
    }

    private static boolean isOf(String type, Event event) {
        return event.stack().frame().equals(Frame.function(type, Kind.TYPE));
    }

    private static String top(Event event) {
        return event.stack().frame().methodName() + ':' + event.stack().frame().line();
    }

    private static String top(RecordedEvent event) {
        RecordedFrame frame = event.getStackTrace().getFrames().getFirst();
        return frame.getMethod().getName() + ':' + (frame.getLineNumber() > 0 ? frame.getLineNumber() : -1);
    }

    private static long sum(String type, String field, List<RecordedEvent> events) {
        return JdkParserTest.named(type, events).stream()
                .mapToLong(event -> event.getLong(field))
                .sum();
    }

    private static ProfileData of(Metric metric, List<ProfileData> profiles) {
        return profiles.stream()
                .filter(data -> data.metric() == metric)
                .findFirst()
                .orElseThrow(() -> new AssertionError("no profile of " + metric));
    }
}
