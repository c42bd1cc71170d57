package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.testing.Debugger;
import dev.sonde.testing.Deployment;
import dev.sonde.testing.Fork;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Forking;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import one.profiler.AsyncProfiler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workloads.Inlined;

/** Other tools in the same JVM. Each must get the right answer, and so must Sonde. */
@Tag("long")
class NeighboursIT {
    private static final long COMPUTED = 500_000_000;
    private static final long ALLOCATED = 256 << 20;
    private static final Settings WALL = Settings.parse("wall:2ms,scope=task");
    private static final Settings ALLOC = Settings.parse("alloc:64k,scope=task");

    static volatile Object sink = "";

    private long slept;

    private static void computing() {
        Work.burn(COMPUTED / 1_000_000);
    }

    private void sleeping() {
        long start = System.nanoTime();
        while ((slept = System.nanoTime() - start) < 800_000_000) {
            LockSupport.parkNanos(800_000_000 - slept);
        }
    }

    private static void allocating() {
        for (int i = 0; i < ALLOCATED / 1024; i++) {
            sink = new byte[1024 - 16];
        }
    }

    private static long under(Profile profile, String method) {
        return profile.filter(sample -> Samples.holds(sample, method)).total();
    }

    private void workUnderSonde(Runnable inBetween) {
        try (Recorder cpu = Sonde.start(Samples.FAST.thisTask());
                Recorder wall = Sonde.start(WALL);
                Recorder alloc = Sonde.start(ALLOC)) {
            computing();
            inBetween.run();
            allocating();
            sleeping();

            assertThat(under(cpu.stop(), "computing")).isCloseTo(COMPUTED, withinPercentage(20));
            assertThat(under(wall.stop(), "sleeping")).isCloseTo(slept, withinPercentage(40));
            assertThat(under(alloc.stop(), "allocating")).isCloseTo(ALLOCATED, withinPercentage(15));
        }
    }

    private static long peersTotal(String collapsed, String method) {
        return collapsed
                .lines()
                .filter(line -> line.contains("NeighboursIT." + method))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }

    private static Stream<RecordedEvent> events(List<RecordedEvent> all, String type, String method) {
        return all.stream()
                .filter(event -> event.getEventType().getName().equals(type) && event.getStackTrace() != null)
                .filter(event -> event.getStackTrace().getFrames().stream()
                        .anyMatch(frame -> frame.getMethod().getName().equals(method)));
    }

    void workUnderAllProfilers() throws IOException {
        Path file = Path.of("flight.jfr");
        AsyncProfiler peer = AsyncProfiler.getInstance();
        try (Recording flight = new Recording()) {
            flight.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            flight.enable("jdk.ThreadPark").withStackTrace();
            flight.enable("jdk.ObjectAllocationOutsideTLAB").withStackTrace();
            flight.enable("jdk.ObjectAllocationInNewTLAB").withStackTrace();
            flight.start();
            peer.execute("start,event=cpu,interval=10ms");
            workUnderSonde(NeighboursIT::stepped);
            flight.dump(file);
        }

        assertThat(peersTotal(peer.execute("stop,collapsed,total"), "computing"))
                .isCloseTo(COMPUTED, withinPercentage(40));
        List<RecordedEvent> all = RecordingFile.readAllEvents(file);
        assertThat(events(all, "jdk.ExecutionSample", "computing")).hasSizeGreaterThan(5);
        assertThat(events(all, "jdk.ThreadPark", "sleeping")
                        .mapToLong(event -> event.getDuration().toNanos())
                        .sum())
                .isCloseTo(slept, withinPercentage(25));
        assertThat(events(all, "jdk.ObjectAllocationInNewTLAB", "allocating")
                        .mapToLong(event -> event.getLong("tlabSize"))
                        .sum())
                .isCloseTo(ALLOCATED, withinPercentage(25));
    }

    private static void stepped() {
        Work.churn();
        Work.churn();
        Work.churn();
        Work.churn();
    }

    @Test
    void flightRecorderAsyncProfilerAndADebuggerThatStopsEverythingAllWorkBesideSonde() throws Exception {
        try (Debugger debugger = new Debugger();
                Fork fork = Forking.jvm(getClass(), "workUnderAllProfilers", debugger.flag())
                        .start()) {
            debugger.accept();
            int first = debugger.runTo(NeighboursIT.class.getName(), "stepped").lineNumber();
            for (int line = first + 1; line <= first + 3; line++) {
                assertThat(debugger.step().lineNumber()).isEqualTo(line);
            }
            debugger.runTo(Recorder.class.getName(), "stop");
            debugger.runTo("dev.sonde.core.Session", "stop");
            // Longer than the engine lingers.
            Thread.sleep(700);
            debugger.leave();

            fork.await().succeeded();
        }
    }

    @Forked
    void asyncProfilersWallClockAndSondesAgree() throws IOException {
        Sonde.profile(Work::churn);
        AsyncProfiler peer = AsyncProfiler.getInstance();
        peer.execute("start,event=wall,interval=10ms");
        workUnderSonde(() -> {});

        // It counts ticks, and a busy machine makes it miss some.
        assertThat(peersTotal(peer.execute("stop,collapsed,total"), "sleeping")).isBetween(slept / 5, slept * 3 / 2);
    }

    @Forked
    void asyncProfilerAndSondeTakeTurnsAtAllocationsAndARefusalHarmsNeither() throws IOException {
        AsyncProfiler peer = AsyncProfiler.getInstance();
        for (int turn = 0; turn < 2; turn++) {
            peer.execute("start,alloc=64k");
            assertThatIllegalStateException()
                    .isThrownBy(() -> Sonde.start(ALLOC))
                    .withMessageContaining("other profiler");
            Profile cpu = Sonde.profile(Samples.FAST, NeighboursIT::allocating);

            assertThat(cpu.share("allocating")).isGreaterThan(0.5);
            assertThat(peersTotal(peer.execute("stop,collapsed,total"), "allocating"))
                    .isCloseTo(ALLOCATED, withinPercentage(25));
            assertThat(under(Sonde.profile(ALLOC, NeighboursIT::allocating), "allocating"))
                    .isCloseTo(ALLOCATED, withinPercentage(15));
        }
    }

    /** Gives the CPU time of some work on a new thread, by the labels that this copy of Sonde sees on it. */
    public static final class Copy implements Function<Runnable, Map<String, Long>> {
        @Override
        public Map<String, Long> apply(Runnable work) {
            Map<String, Long> totals = new HashMap<>();
            try (var _ = Sonde.label(
                    "copy", String.valueOf(getClass().getClassLoader().getName()))) {
                Sonde.profile(Samples.FAST, () -> Work.join(Thread.ofPlatform().start(work)))
                        .filter(sample -> Samples.holds(sample, "computing"))
                        .byLabel("copy")
                        .forEach((copy, profile) -> totals.put(copy, profile.total()));
            }
            return totals;
        }
    }

    @Forked
    void twoCopiesOfSondeRecordAtOnceAndEachSeesOnlyItsOwnLabels() throws Exception {
        try (Deployment deployment = new Deployment()) {
            Function<Runnable, Map<String, Long>> other = deployment.make(Copy.class);
            Map<String, Long> inner = new HashMap<>();

            Map<String, Long> outer = other.apply(() -> inner.putAll(new Copy().apply(NeighboursIT::computing)));

            assertThat(inner).containsOnlyKeys("app");
            assertThat(outer).containsOnlyKeys("null");
            assertThat(inner.get("app")).isCloseTo(COMPUTED, withinPercentage(20));
            assertThat(outer.get("null")).isCloseTo(COMPUTED, withinPercentage(20));
        }
    }

    @Test
    void theVmsChecksOfJniFindNothingToSay() {
        Jvm.Result result = Forking.run(Forking.jvm(getClass(), "useEverything", "-Xcheck:jni"));

        assertThat(result.out() + result.err()).isEmpty();
    }

    void useEverything() {
        Work.repeat(700, () -> Inlined.spin(0.01));
        Profile late = Sonde.profileFor(Duration.ofMillis(1500), Samples.FAST, () -> Inlined.spin(0.01));
        assertThat(late.trust().details()).contains("asked to compile");

        List<Recorder> recorders = Stream.of("cpu:1ms", "cpu:1ms,engine=asgct", "wall", "alloc", "live:64k", "lock")
                .map(settings -> Sonde.start(Settings.parse(settings)))
                .toList();
        Thread blocked = Thread.ofPlatform().unstarted(() -> {
            synchronized (this) {
                Thread.onSpinWait();
            }
            sink = new byte[8 << 20];
        });
        synchronized (this) {
            blocked.start();
            computing();
            Work.join(Thread.startVirtualThread(NeighboursIT::allocating));
            assertThat(Sonde.inspect(blocked).frames()).isNotEmpty();
            assertThat(Sonde.inspect(Thread.currentThread()).frames()).isNotEmpty();
        }
        Work.join(blocked);

        assertThat(recorders).allMatch(recorder -> recorder.stop().total() > 0);
    }
}
