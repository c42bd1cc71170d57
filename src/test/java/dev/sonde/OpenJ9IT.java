package dev.sonde;

import static dev.sonde.testing.Samples.holds;
import static dev.sonde.testing.Samples.share;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.sample.CallFrame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Sample;
import dev.sonde.sample.Sample.Accuracy;
import dev.sonde.testing.Forking;
import dev.sonde.testing.FurtherJvms;
import dev.sonde.testing.Native;
import dev.sonde.testing.Programs;
import dev.sonde.testing.Scratch;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workloads.Requests;

/** Sonde on each OpenJ9 that {@link FurtherJvms} names. */
@Tag("long")
class OpenJ9IT {
    private static final Settings FAST = Settings.parse("cpu:1ms");

    private static void onOpenJ9(String method, String... flagSets) {
        for (Path home : FurtherJvms.openJ9()) {
            for (String flags : flagSets) {
                Forking.run(Forking.jvm(OpenJ9IT.class, method, flags).jdk(home).limit(Duration.ofMinutes(3)));
            }
        }
    }

    private static void own() {
        Work.burn(600);
    }

    private static void childs() {
        Work.burn(200);
    }

    private static Profile split(Settings settings) {
        Profile profile = Sonde.profile(settings, () -> {
            own();
            try (var _ = Sonde.label("step", "child")) {
                Work.join(Thread.ofPlatform().name("a child with a long name").start(OpenJ9IT::childs));
            }
        });

        assertThat(profile.total()).isCloseTo(800_000_000L, withinPercentage(15));
        assertThat(profile.share("OpenJ9IT.own")).isBetween(0.6, 0.85);
        assertThat(profile.byLabel("step").get("child").share("OpenJ9IT.childs"))
                .isGreaterThan(0.8);
        assertThat(profile.samples().map(Sample::threadName)).contains("main", "a child with a long name");
        assertThat(profile.samples().flatMap(sample -> sample.frames().stream()))
                .anyMatch(frame -> frame.name().endsWith("OpenJ9IT.own") && frame.line() > 0);
        return profile;
    }

    @Test
    void cpuTimeIsExactWithItsLabelsUnderEachCollector() {
        onOpenJ9("exact", "", "-Xmx20g", "-Xgcpolicy:balanced", "-Xgcpolicy:optavgpause");
    }

    void exact() {
        Profile profile = split(FAST);

        assertThat(share(profile, sample -> sample.accuracy() == Accuracy.EXACT))
                .isGreaterThan(0.7);
        assertThat(profile.trust().details()).contains("AsyncGetCallTrace (asgct)", "cannot tell an inlined method");
    }

    @Test
    void aSampleWritesNothingUnderAThreadsStackPointer() {
        onOpenJ9("stackPointerInABuffer", "", "-Xrs");
    }

    /** The VM does the same for a moment at each OSR. */
    void stackPointerInABuffer() {
        Native library = Native.of("""
                #include <stdlib.h>
                long overwritten(long turns) {
                    char *buffer = calloc(1 << 15, 1);
                    __asm__ volatile("xchg %1, %%rsp; 1: dec %0; jnz 1b; xchg %1, %%rsp"
                                     : "+a"(turns) : "b"(buffer + (1 << 15)) : "memory", "cc");
                    long count = 0;
                    for (int i = 0; i < 1 << 15; i++) count += buffer[i] != 0;
                    return count;
                }
                """);
        long[] bytes = {-1, -1};

        Profile profile = Sonde.profile(FAST, () -> {
            Work.burn(100);
            bytes[0] = library.call("overwritten", 500_000_000);
            Work.join(Thread.ofPlatform().start(() -> bytes[1] = library.call("overwritten", 500_000_000)));
        });

        assertThat(profile.trust().samples()).isGreaterThan(50);
        assertThat(bytes).containsOnly(0);
    }

    @Test
    void underXrsItStepsDownAndSaysWhy() {
        onOpenJ9("steppedDown", "-Xrs", "-Xrs:sync");
    }

    void steppedDown() {
        Profile profile = split(FAST);

        assertThat(share(profile, sample -> sample.accuracy() == Accuracy.BIASED))
                .isGreaterThan(0.8);
        assertThat(profile.trust().details()).contains("(jvmti)", "-Xrs");
        assertThatExceptionOfType(UnsupportedOperationException.class)
                .isThrownBy(() -> Sonde.start(Settings.parse("cpu,engine=asgct")))
                .withMessageContaining("-Xrs");
    }

    @Test
    void theExtensionsTellInterpretedCompiledAndInlinedFramesApart() {
        onOpenJ9("kinds", "");
    }

    void kinds() throws IOException {
        Profile profile = Sonde.profile(Settings.parse("cpu:1ms,engine=jvmti"), () -> Programs.compile(3));

        assertThat(profile.samples().flatMap(sample -> sample.frames().stream()).map(CallFrame::kind))
                .contains(Kind.INTERPRETED, Kind.COMPILED, Kind.INLINED);
    }

    @Test
    void walksThatFailAreTakenAgain() {
        onOpenJ9("retaken", "");
    }

    void retaken() throws IOException {
        Profile profile = Sonde.profile(FAST, () -> Programs.compile(3))
                .filter(sample -> sample.threadName().equals("main"));

        assertThat(profile.share("Forking.main")).isGreaterThan(0.95);
        assertThat(profile.trust().biased()).isPositive();
        assertThat(profile.samples().filter(sample -> sample.accuracy() == Accuracy.EXACT))
                .filteredOn(sample -> !holds(sample, "main"))
                .hasSizeLessThan((int) profile.trust().samples() / 200);
    }

    @Test
    void virtualThreadsAreWholeWhetherTheyRunOrWait() {
        onOpenJ9("virtual", "");
    }

    void virtual() {
        Recorder wall = Sonde.start(Settings.wall().thisTask());
        Profile cpu = Sonde.profile(FAST, () -> Requests.main(new String[] {"5", "20"}));
        Profile waits = wall.stop().filter(sample -> !sample.threadName().equals("main"));

        // This JIT may turn the recursion in between into a loop.
        assertThat(cpu.filter(sample -> sample.frames().toString().contains("Requests.compute"))
                        .share("Requests.handle"))
                .isGreaterThan(0.95);
        assertThat(cpu.samples().filter(sample -> holds(sample, "handle")).map(Sample::frames))
                .noneMatch(frames -> frames.toString().contains("runWorker"));
        assertThat(waits.share("Requests.waitForReply")).isGreaterThan(0.8);
        assertThat(waits.total()).isCloseTo(20 * 5_000_000_000L, withinPercentage(25));
    }

    @Test
    void lockWaitsHaveTheClassOfTheirLock() {
        onOpenJ9("locks", "");
    }

    private static void enter(Object monitor) {
        synchronized (monitor) {
            Thread.onSpinWait();
        }
    }

    void locks() throws InterruptedException {
        Object monitor = new BitSet();
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        synchronized (monitor) {
            Thread.ofPlatform().daemon().start(() -> enter(monitor));
            Thread.startVirtualThread(() -> enter(monitor));
            Thread.ofPlatform().daemon().start(lock::lock);
            Thread.startVirtualThread(lock::lock);
            Thread.sleep(500);
            Profile waits = Sonde.profile(Settings.lock().wholeJvm(), () -> Thread.sleep(1000));

            assertThat(waits.selfShare("BitSet")).isBetween(0.4, 0.6);
            assertThat(waits.selfShare("ReentrantLock")).isBetween(0.4, 0.6);
            assertThat(waits.total()).isCloseTo(4_000_000_000L, withinPercentage(25));
        }
    }

    @Test
    void namesSurviveTheUnloadingOfTheirClass() {
        onOpenJ9("unloading", "");
    }

    /** A sample that is taken again may show the next class. */
    void unloading() throws Exception {
        NamesIT.assertNamesSurviveUnloading(sample -> sample.accuracy() == Accuracy.EXACT);
    }

    @Test
    void allocationSamplesAreCalledBiased() {
        onOpenJ9("allocate", "-agentpath:" + Scratch.resource("/dev/sonde/core/libsonde-linux-x64.so") + "=alloc");
    }

    void allocate() {
        for (Settings settings : List.of(Settings.allocation(), Settings.live())) {
            List<byte[]> kept = new ArrayList<>();
            Profile profile = Sonde.profile(settings, () -> {
                for (int i = 0; i < 30_000; i++) {
                    kept.add(new byte[1000]);
                }
            });

            assertThat(profile.trust().biased())
                    .isPositive()
                    .isEqualTo(profile.trust().samples());
            assertThat(profile.trust().details()).contains("out of line");
            assertThat(kept).hasSize(30_000);
        }
    }

    @Test
    void wallTimeKeepsOutOfStepWithPeriodicWorkAndLeavesOutTheAttachThreads() {
        onOpenJ9("alternate", "");
    }

    private static void churnUntil(long time) {
        while (System.nanoTime() < time) {
            Work.churn();
        }
    }

    private static void longer(long time) {
        churnUntil(time);
    }

    private static void shorter(long time) {
        churnUntil(time);
    }

    void alternate() {
        Recorder recorder = Sonde.start(Settings.parse("wall:1ms"));
        long start = System.nanoTime();
        for (long period = 0; period < 500; period++) {
            longer(start + period * 6_000_000 + 4_000_000);
            shorter(start + period * 6_000_000 + 6_000_000);
        }
        Profile profile = recorder.stop();

        assertThat(profile.share("longer") / profile.share("churnUntil")).isBetween(0.57, 0.77);
        assertThat(profile.samples().map(Sample::threadName)).noneMatch(name -> name.startsWith("Attach API"));
    }
}
