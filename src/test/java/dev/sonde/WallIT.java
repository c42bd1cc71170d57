package dev.sonde;

import static dev.sonde.testing.Samples.holds;
import static dev.sonde.testing.Samples.share;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.sample.Metric;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Native;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Work;
import java.lang.Thread.State;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;
import workloads.Sleepers;

class WallIT {
    private static final Settings WALL = Settings.wall().interval(Duration.ofMillis(2));

    private static Profile of(Thread thread, Profile profile) {
        return profile.filter(sample -> sample.threadId() == thread.threadId());
    }

    /** How many threads' worth of time a profile holds. */
    private static double threadsIn(Profile profile) {
        return (double) profile.total() / (double) profile.duration().toNanos();
    }

    private static void nap() throws InterruptedException {
        Thread.sleep(15);
    }

    @Forked
    @Tag(Obstacle.API)
    void aTasksTimeIsSplitBetweenRunningAndWaitingBesideACpuRecorder() throws InterruptedException {
        long[] napping = {0};
        Recorder cpu = Sonde.start(Settings.parse("cpu:1ms,scope=task"));

        Profile wall = Sonde.profile(WALL, () -> {
            for (int i = 0; i < 50; i++) {
                Work.burn(10);
                long before = System.nanoTime();
                nap();
                napping[0] += System.nanoTime() - before;
            }
        });

        assertThat(wall.metric()).isEqualTo(Metric.WALL);
        assertThat(threadsIn(wall)).isCloseTo(1, within(0.1));
        assertThat(wall.share("nap"))
                .isCloseTo((double) napping[0] / (double) wall.duration().toNanos(), within(0.12));
        assertThat(share(wall.filter(sample -> holds(sample, "nap")), sample -> sample.state() == State.TIMED_WAITING))
                .isGreaterThan(0.9);
        assertThat(cpu.stop().share("nap")).isLessThan(0.1);
        wall.save(Path.of("wall.html"));
        assertThat(Profile.read(Path.of("wall.html")).toString()).isEqualTo(wall.toString());
    }

    private static void parkForEver() {
        while (true) {
            LockSupport.park();
        }
    }

    private static void enter(Object monitor) {
        synchronized (monitor) {
            Thread.onSpinWait();
        }
    }

    @Forked("-Djdk.virtualThreadScheduler.parallelism=2")
    void threadsOfEveryKindThatWaitedBeforeTheStartHaveTheirStacksAndStates() throws InterruptedException {
        Object monitor = new Object();
        List<Thread> parked = new ArrayList<>();
        List<Thread> blocked = new ArrayList<>();
        Profile profile;
        synchronized (monitor) {
            for (Thread.Builder builder : List.of(Thread.ofPlatform().daemon(), Thread.ofVirtual())) {
                parked.add(builder.start(WallIT::parkForEver));
                blocked.add(builder.start(() -> enter(monitor)));
            }
            while (!parked.stream().allMatch(thread -> thread.getState() == State.WAITING)
                    || !blocked.stream().allMatch(thread -> thread.getState() == State.BLOCKED)) {
                Thread.sleep(10);
            }
            profile = Sonde.profile(WALL.wholeJvm(), () -> Thread.sleep(800));
        }

        for (Thread thread : parked) {
            assertThat(threadsIn(of(thread, profile))).isCloseTo(1, within(0.15));
            assertThat(of(thread, profile).samples())
                    .allMatch(sample -> holds(sample, "parkForEver") && sample.state() == State.WAITING);
        }
        for (Thread thread : blocked) {
            assertThat(threadsIn(of(thread, profile))).isCloseTo(1, within(0.15));
            assertThat(of(thread, profile).share("WallIT.enter")).isEqualTo(1);
            assertThat(share(of(thread, profile), sample -> sample.state() == State.BLOCKED))
                    .isGreaterThan(0.9);
        }
    }

    @Forked("-Djdk.virtualThreadScheduler.parallelism=1")
    void aMountedThreadIsNotCountedForItsCarrierAndOneThatWaitsForACarrierIsCounted() throws InterruptedException {
        AtomicBoolean done = new AtomicBoolean();
        CountDownLatch mounted = new CountDownLatch(1);
        Thread running = Thread.startVirtualThread(() -> {
            mounted.countDown();
            while (!done.get()) {
                Work.churn();
            }
        });
        mounted.await();
        Thread waiting = Thread.startVirtualThread(() -> {});

        Profile profile = Sonde.profile(WALL.wholeJvm(), () -> Thread.sleep(800));
        done.set(true);

        assertThat(threadsIn(of(running, profile))).isCloseTo(1, within(0.15));
        assertThat(of(running, profile).share("Work.churn")).isGreaterThan(0.8);
        assertThat(threadsIn(of(waiting, profile))).isCloseTo(1, within(0.15));
        assertThat(of(waiting, profile).samples()).allMatch(sample -> sample.state() == State.RUNNABLE);
        assertThat(profile.samples()).noneMatch(sample -> sample.threadName().contains("-worker-"));
    }

    @Forked
    void ofManyThreadsAFairFewAreSampledAndTheTotalStaysRight() throws InterruptedException {
        Sleepers.start(6000);
        for (int i = 0; i < 2000; i++) {
            Thread.startVirtualThread(WallIT::parkForEver);
        }
        for (int i = 0; i < 300; i++) {
            Thread.ofPlatform().daemon().name("platform").start(WallIT::parkForEver);
        }

        Profile profile = Sonde.profile(Settings.wall().wholeJvm(), () -> Thread.sleep(1500));

        assertThat(threadsIn(profile)).isCloseTo(8300, within(800.0));
        assertThat(profile.share("Sleepers.sleep")).isCloseTo(6000 / 8300.0, within(0.03));
        assertThat(share(profile, sample -> sample.threadName().equals("platform")))
                .isCloseTo(300 / 8300.0, within(0.005));
        assertThat(profile.trust().samples()).isLessThan(20_000);
    }

    /** The class is a preview, and JDK 25 opens it by another call. */
    @Forked("--enable-preview")
    void theThreadsOfAStructuredTaskScopeAreFound() throws Exception {
        Class<?> type = Class.forName("java.util.concurrent.StructuredTaskScope");
        Object scope = type.isInterface()
                ? type.getMethod("open").invoke(null)
                : type.getConstructor().newInstance();
        for (int i = 0; i < 3; i++) {
            type.getMethod("fork", Callable.class).invoke(scope, Executors.callable(WallIT::parkForEver));
        }

        Profile profile = Sonde.profile(WALL.wholeJvm(), () -> Thread.sleep(500));

        assertThat(threadsIn(profile.filter(sample -> holds(sample, "parkForEver"))))
                .isCloseTo(3, within(0.9));
    }

    @Forked
    void noSleepIsCutShortNotEvenOneInNativeCodeThatWouldNotTryAgain() {
        LongUnaryOperator sleep = Native.of("""
                #include <poll.h>
                #include <unistd.h>
                long failures(long micros) { return (usleep(micros) != 0) + (poll(0, 0, 0) != 0); }
                """).function("failures");
        long[] failures = {0};

        Profile profile = Sonde.profile(Settings.parse("wall:200us"), () -> {
            for (int i = 0; i < 3000; i++) {
                Work.churn();
                failures[0] += sleep.applyAsLong(100);
            }
        });

        assertThat(failures[0]).isZero();
        assertThat(profile.share("Work.churn")).isBetween(0.02, 0.9);
    }
}
