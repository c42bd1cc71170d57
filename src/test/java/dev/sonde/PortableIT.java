package dev.sonde;

import static dev.sonde.testing.Samples.holds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.assertj.ProfileAssertions;
import dev.sonde.config.RecordingConfig;
import dev.sonde.recording.Recording;
import dev.sonde.recording.Recordings;
import dev.sonde.sample.Sample;
import dev.sonde.sample.Sample.Accuracy;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Forking;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Programs;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import jdk.jfr.FlightRecorder;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import workloads.Inlined;
import workloads.Labelled;
import workloads.Leak;
import workloads.Requests;

/** The sampler that takes over where the native core cannot serve. */
class PortableIT {
    private static final String FOREIGN = "-Dos.arch=riscv64";

    @SuppressWarnings("unused") // the JIT must think that it is read
    private static volatile Object sink;

    private static void own() {
        Work.burn(450);
    }

    private static void childs() {
        Work.burn(150);
    }

    private static void assertItSamplesCpuAndSays(String reason) {
        Thread.ofPlatform().daemon().name("stranger").start(() -> Work.burn(100));
        Profile profile = Sonde.profile(Settings.parse("cpu:2ms"), () -> {
            own();
            try (var _ = Sonde.label("step", "child")) {
                Work.join(Thread.ofPlatform().name("child").start(PortableIT::childs));
            }
        });

        assertThat(profile.total()).isCloseTo(600_000_000L, withinPercentage(25));
        assertThat(profile.share("PortableIT.own")).isBetween(0.6, 0.92);
        assertThat(profile.byLabel("step").get("child").share("PortableIT.childs"))
                .isGreaterThan(0.8);
        assertThat(profile.samples().map(Sample::threadName)).containsOnly("main", "child");
        assertThat(profile.samples().map(Sample::accuracy))
                .contains(Accuracy.BIASED)
                .doesNotContain(Accuracy.EXACT);
        assertThat(profile.trust().toString()).contains("portable sampler", reason);
        assertThat(Sonde.inspect(Thread.currentThread()).toString()).contains("PortableIT", reason);
    }

    @Forked(FOREIGN)
    void onAnotherProcessorCpuTimeLabelsAndScopesWorkAndTrustSaysWhy() {
        assertItSamplesCpuAndSays("this is Linux on riscv64");
        assertThatExceptionOfType(UnsupportedOperationException.class)
                .isThrownBy(() -> Sonde.start(Settings.live()))
                .withMessageContainingAll("riscv64", "cannot sample live");
    }

    @Test
    void whereNativeAccessIsDeniedItTakesOverAndNamesTheFlag() {
        Forking.run(Forking.jvm(getClass(), "denied", "").despite(Obstacle.DENIED));
    }

    void denied() {
        assertItSamplesCpuAndSays("--enable-native-access=ALL-UNNAMED");
    }

    private static void deep(int depth, Runnable bottom) {
        if (depth == 0) {
            bottom.run();
        } else {
            deep(depth - 1, bottom);
        }
    }

    @Tag("long")
    @Forked
    void withNativeAccessAnInlinedMethodGetsItsTimeHoweverDeepTheStack() {
        Profile profile = Sonde.profile(
                Settings.parse("cpu:2ms,engine=portable"), () -> deep(100, () -> Inlined.main(new String[] {"1.5"})));

        assertThat(profile.share("Inlined.divide")).isGreaterThan(0.8);
        assertThat(profile.share("Forking.main")).isGreaterThan(0.99);
        assertThat(profile.trust().details()).contains("Stacks are Flight Recorder's");
    }

    @Tag("long")
    @Forked({"-Dengine=portable", "-Dengine=polling"})
    void withNativeAccessVirtualThreadsThatNeverUsedSondeHaveTheirWallTimeAndLockWaits() throws InterruptedException {
        String engine = ",engine=" + System.getProperty("engine");
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        for (int i = 0; i < 100; i++) {
            Thread waiter =
                    Thread.startVirtualThread(i < 30 ? lock::lock : () -> ClocksIT.await(new CountDownLatch(1)));
            while (waiter.getState() != Thread.State.WAITING) {
                Thread.sleep(1);
            }
        }
        Recorder wall = Sonde.start(Settings.parse("wall" + engine));
        Recorder locks = Sonde.start(Settings.parse("lock:10ms" + engine));
        Thread.sleep(1500);
        Profile passed = wall.stop().filter(sample -> sample.threadName().isEmpty() && holds(sample, "park"));
        Profile waits = locks.stop();

        if (engine.endsWith("polling")) {
            assertThat(passed.total()).isZero();
            assertThat(passed.trust().toString()).contains("Other virtual threads are missing", "engine=polling");
        } else {
            assertThat(passed.total()).isCloseTo(100 * passed.duration().toNanos(), withinPercentage(10));
            assertThat(waits.total()).isCloseTo(30 * waits.duration().toNanos(), withinPercentage(10));
        }
    }

    private static void enter(Object monitor) {
        synchronized (monitor) {
            Thread.onSpinWait();
        }
    }

    @Forked
    void wallTimeAndLockWaitsHaveTheirThreadsStatesAndLocks() throws InterruptedException {
        Object monitor = new BitSet();
        ReentrantLock lock = new ReentrantLock();
        lock.lock();
        synchronized (monitor) {
            Recorder wall = Sonde.start(Settings.parse("wall:2ms,engine=portable,scope=task"));
            Recorder locks = Sonde.start(Settings.parse("lock,engine=portable,scope=task"));
            List<Thread> threads = List.of(
                    Thread.ofPlatform().daemon().start(() -> enter(monitor)),
                    Thread.ofPlatform().daemon().start(lock::lock),
                    Thread.startVirtualThread(() -> {
                        try (var _ = Sonde.label("kind", "virtual")) {
                            ClocksIT.await(new CountDownLatch(1));
                        }
                    }));
            while (threads.stream().anyMatch(thread -> thread.getState() == Thread.State.RUNNABLE)) {
                Thread.sleep(10);
            }
            Thread.sleep(1200);
            Profile waits = locks.stop();
            Profile passed = wall.stop();

            assertThat(waits.selfShare("BitSet")).isBetween(0.35, 0.65);
            assertThat(waits.selfShare("ReentrantLock")).isBetween(0.35, 0.65);
            assertThat(passed.total()).isCloseTo(4 * passed.duration().toNanos(), withinPercentage(30));
            assertThat(passed.samples().map(Sample::threadName)).noneMatch(name -> name.contains("-worker-"));
            assertThat(passed.byLabel("kind").get("virtual").share("CountDownLatch.await"))
                    .isGreaterThan(0.7);
            assertThat(Sonde.inspect(threads.getFirst()).state()).isEqualTo(Thread.State.BLOCKED);
        }
    }

    @Forked(FOREIGN)
    void aRecordingThatIsAbandonedAloneIsFinishedAndItsThreadEnds() throws InterruptedException {
        Recording recording = Recordings.start(RecordingConfig.parse("wall:1ms"));
        List<Thread> own = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("sonde-"))
                .toList();
        recording.abandon();
        for (Thread thread : own) {
            thread.join();
        }

        assertThat(own).isNotEmpty();
        assertThat(recording.isFinished()).isTrue();
    }

    /** Paced, so that on any machine it lasts for several windows of Flight Recorder's throttle. */
    private static void allocate() {
        for (int i = 0; i < 2000; i++) {
            sink = new byte[256 << 10];
            if (i % 2 == 0) {
                Work.burn(1);
            }
        }
    }

    @Tag("long")
    @Forked(FOREIGN + " -Xmx128m")
    void allocationsComeFromFlightRecorderWithTheLabelsThatTheirThreadHadThen() {
        Profile profile = Sonde.profile(Settings.allocation().window(Duration.ofMinutes(1)), () -> {
            try (var _ = Sonde.label("step", "one")) {
                allocate();
            }
        });

        assertThat(profile.total()).isCloseTo(2000L * (256 << 10), withinPercentage(40));
        assertThat(profile.selfShare("byte[]")).isGreaterThan(0.9);
        assertThat(profile.samples().filter(sample -> holds(sample, "allocate")).map(Sample::labels))
                .contains(Map.of("step", "one"));
    }

    /** It ends before Sonde has compared Flight Recorder's clock with its own a second time. */
    @Test
    void aProgramThatEndsAtOnceKeepsItsAllocations() {
        Jvm.Result result = Jvm.of(Leak.class, "0.05")
                .agent("alloc,engine=portable,file=out.collapsed")
                .run()
                .succeeded();

        assertThat(result.file("out.collapsed")).contains("Leak.garbage;byte[] ");
    }

    /** It has no strings, which the VM would allocate on the thread that makes its method hot. */
    private static final class Arrays128 {
        @SuppressWarnings("unused") // the JIT must think that it is read
        private static volatile Object last;

        /** Each takes 128 bytes, whatever the size of its header. */
        static void allocate(int count) {
            for (int i = 0; i < count; i++) {
                last = new byte[112];
            }
        }
    }

    @Tag("long")
    @Forked
    void aTaskOnItsOwnThreadHasItsBytesCountedExactly() {
        Settings settings = Settings.parse("alloc,engine=portable");
        Arrays128.allocate(1);
        for (int count : new int[] {3, 0, 1_000_000}) {
            Profile profile = Sonde.profile(settings, () -> Arrays128.allocate(count));

            assertThat(profile.total()).as("%s", profile).isEqualTo(128L * count);
            ProfileAssertions.assertThat(profile).totalsAtMostBytes(128L * count);
            if (count > 0) {
                assertThatExceptionOfType(AssertionError.class)
                        .isThrownBy(() -> ProfileAssertions.assertThat(profile).totalsAtMostBytes(128L * count - 8))
                        .withMessageContaining("but found exactly");
            }
        }
    }

    @Tag("long")
    @Forked
    void aTaskOnSeveralThreadsHasItsBytesCountedButNotExactly() {
        Settings settings = Settings.parse("alloc,engine=portable");
        Profile much = Sonde.profile(settings, () -> {
            Arrays128.allocate(1_000_000);
            // That may have taken all the samples that Flight Recorder's throttle allows in its first 200 ms.
            Work.burn(250);
            Work.join(Thread.ofPlatform().start(() -> Arrays128.allocate(1_000_000)));
            Work.join(Thread.startVirtualThread(() -> Arrays128.allocate(1_000_000)));
        });
        Profile little =
                Sonde.profile(settings, () -> Work.join(Thread.ofPlatform().start(() -> Arrays128.allocate(1))));

        assertThat(much.total()).as("%s", much).isCloseTo(3 * 128_000_000L, withinPercentage(3));
        assertThat(much.trust().details()).doesNotContain("exactly");
        assertThat(little.trust().details()).doesNotContain("exactly");
    }

    private static void leak(List<Object> kept) {
        for (int i = 0; i < 300_000; i++) {
            kept.add(new long[14]);
        }
    }

    @Tag("long")
    @Forked({"-XX:+UseG1GC -Xmx256m", "-XX:+UseSerialGC -Xmx256m"})
    void liveObjectsShareTheGrowthOfTheHeap() {
        List<Object> kept = new ArrayList<>(300_000);
        Profile profile = Sonde.profile(Settings.parse("live,engine=portable"), () -> {
            leak(kept);
            Arrays128.allocate(1_000_000);
        });

        assertThat(profile.total()).as("%s", profile).isCloseTo(128L * kept.size(), withinPercentage(25));
        assertThat(profile.share("PortableIT.leak")).as("%s", profile).isGreaterThan(0.8);
        assertThat(profile.samples().map(Sample::accuracy)).containsOnly(Accuracy.BIASED);
    }

    @Tag("long")
    @Forked("-XX:+DisableExplicitGC")
    void liveIsRefusedWhereItCannotCollect() {
        assertThatExceptionOfType(UnsupportedOperationException.class)
                .isThrownBy(() -> Sonde.start(Settings.parse("live,engine=portable")))
                .withMessageContaining("System.gc() does nothing");
    }

    @Tag("long")
    @Forked(FOREIGN)
    void runningVirtualThreadsGetTheirFramesAndLabelsFromFlightRecorder() {
        Settings settings = Settings.parse("cpu:1ms");
        Programs.withVirtualFrames(settings, () -> {
            Profile profile = Sonde.profile(settings, () -> Requests.main(new String[] {"1.5"}));

            assertThat(profile.share("Requests.compute")).isGreaterThan(0.5);
            assertThat(Programs.wholeRequests(profile)).isGreaterThan(0.95);
            assertThat(Labelled.rightShare(1)).isGreaterThan(0.85);
        });
    }

    @Forked(FOREIGN)
    void aLabelFromBeforeTheFirstRecordingCountsAndPollingLeavesFlightRecorderAlone() {
        try (var _ = Sonde.label("opened", "early")) {
            CountDownLatch started = new CountDownLatch(1);
            Thread early = Thread.ofPlatform().start(() -> {
                ClocksIT.await(started);
                childs();
            });
            Recorder recorder = Sonde.start(Settings.parse("cpu:2ms,engine=polling"));
            started.countDown();
            Work.join(early);

            assertThat(recorder.stop().byLabel("opened").get("early").share("PortableIT.childs"))
                    .isPositive();
        }
        assertThat(FlightRecorder.isInitialized()).isFalse();
    }

    @Forked(FOREIGN)
    @EnabledForJreRange(maxVersion = 23, disabledReason = "Virtual threads are not pinned here.")
    void aPinnedVirtualThreadsWaitForAMonitorComesFromFlightRecorder() throws InterruptedException {
        Object monitor = new BitSet();
        Work.join(Thread.startVirtualThread(Work::churn));
        Recorder recorder = Sonde.start(Settings.lock().thisTask());
        while (!recorder.snapshot().trust().details().contains("when it had started")) {
            Thread.sleep(50);
        }
        Thread waiter;
        synchronized (monitor) {
            waiter = Thread.startVirtualThread(() -> enter(monitor));
            while (waiter.getState() != Thread.State.BLOCKED) {
                Thread.sleep(10);
            }
            Thread.sleep(200);
        }
        waiter.join();
        Profile waits = recorder.stop().filter(sample -> holds(sample, "enter") && holds(sample, "java.util.BitSet"));

        assertThat(waits.total()).isBetween(190_000_000L, waits.duration().toNanos());
        assertThat(waits.samples().map(Sample::threadId)).containsOnly(waiter.threadId());
    }

    /** A thread that the VM adds for itself uses up an id, and a race with that goes unseen. */
    @Forked(FOREIGN + " -XX:+UseSerialGC -XX:-UseDynamicNumberOfCompilerThreads")
    void threadsThatAreMadeAtOnceAllStayInTheTask() {
        CountDownLatch never = new CountDownLatch(1);
        Runnable maker = () -> {
            String name = Thread.currentThread().getName();
            try (var _ = Sonde.label("maker", name)) {
                for (int i = 0; i < 50; i++) {
                    Thread.ofPlatform().daemon().name(name + " child").start(() -> ClocksIT.await(never));
                }
                ClocksIT.await(never);
            }
        };
        Recorder task = Sonde.start(Settings.parse("wall:1ms,scope=task"));
        for (int i = 0; i < 4; i++) {
            Thread.ofPlatform().daemon().name("maker " + i).start(maker);
        }
        while (task.snapshot().samples().map(Sample::threadId).distinct().count() < 1 + 4 + 200) {
            LockSupport.parkNanos(100_000_000);
        }

        assertThat(task.stop().byLabel("maker"))
                .hasSize(4)
                .allSatisfy((name, profile) -> assertThat(Samples.share(
                                profile, sample -> sample.threadName().startsWith(name)))
                        .isGreaterThan(0.9));
    }
}
