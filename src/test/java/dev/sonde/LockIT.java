package dev.sonde;

import static dev.sonde.assertj.ProfileAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import workloads.Contended;

class LockIT {
    private static final String CARRIERS = "-Djdk.virtualThreadScheduler.parallelism=8";
    private static final ReentrantLock HELD = new ReentrantLock();

    @Forked(CARRIERS)
    void sharesMatchTheMeasuredWaitsOfBothKindsOfThreadAndLockAndIdleWaitingIsNone() throws InterruptedException {
        Contended.run(0.1);
        long[][] waited = {null};
        Profile profile = Sonde.profile(Settings.lock(), () -> waited[0] = Contended.run(2));

        double all = (double) Arrays.stream(waited[0]).sum();
        for (int i = 0; i < waited[0].length; i++) {
            assertThat(profile.share("Contended." + Contended.SITES[i]))
                    .as(Contended.SITES[i])
                    .isCloseTo((double) waited[0][i] / all, within(0.1));
        }
        assertThat(profile.share("Contended.idle")).isLessThan(0.005);
        assertThat(profile.selfShare("ReentrantLock") + profile.selfShare("Contended.Gate"))
                .isGreaterThan(0.98);
        assertThat(profile.trust().details()).contains("without JVMTI");
    }

    /** A class's initialiser pins a virtual thread on every JDK. */
    private static final class Pinning {
        static {
            HELD.lock();
        }

        static void touch() {}
    }

    private static void enter(Object monitor) {
        synchronized (monitor) {
            Thread.onSpinWait();
        }
    }

    @Forked({
        CARRIERS,
        CARRIERS
                + " -XX:+UseZGC -XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockExperimentalVMOptions -XX:+UseCompactObjectHeaders"
    })
    void waitsThatNeverEndHaveTheirLocksClassTheirLabelsAndAMarkIfPinned() throws InterruptedException {
        ReentrantReadWriteLock shared = new ReentrantReadWriteLock();
        StampedLock stamped = new StampedLock();
        Object monitor = new int[0][];
        HELD.lock();
        shared.writeLock().lock();
        stamped.writeLock();
        Map<String, Runnable> waits = Map.of(
                "pinned", Pinning::touch,
                "read", shared.readLock()::lock,
                "stamped", stamped::readLock,
                "monitor", () -> enter(monitor),
                "latch", () -> ClocksIT.await(new CountDownLatch(1)));
        Profile profile;
        synchronized (monitor) {
            List<Thread> threads = new ArrayList<>();
            waits.forEach((name, wait) -> {
                try (var _ = Sonde.label("wait", name)) {
                    threads.add(Thread.startVirtualThread(wait));
                }
            });
            while (threads.stream().anyMatch(thread -> thread.getState() == Thread.State.RUNNABLE)) {
                Thread.sleep(10);
            }
            profile = Sonde.profile(Settings.lock().wholeJvm(), () -> Thread.sleep(600));
        }

        Map<String, Profile> byWait = profile.byLabel("wait");
        assertThat(byWait).containsOnlyKeys("pinned", "read", "stamped", "monitor");
        assertThat(byWait.get("read").selfShare("ReentrantReadWriteLock")).isEqualTo(1);
        assertThat(byWait.get("read").share("[pinned]")).isZero();
        assertThat(byWait.get("stamped").selfShare("StampedLock")).isEqualTo(1);
        assertThat(byWait.get("monitor").selfShare("int[][]")).isGreaterThan(0.9);
        assertThat(byWait.get("pinned").samples())
                .allSatisfy(sample -> assertThat(Samples.names(sample.frames()))
                        .startsWith("java.util.concurrent.locks.ReentrantLock", "[pinned]"));
        assertThat(profile).totalsAtMost(profile.duration().multipliedBy(5));
        assertThatThrownBy(() -> assertThat(profile).totalsAtMost(Duration.ofMillis(300)))
                .hasMessageContaining("lock profile to total at most 300 ms");
    }

    @Forked
    void ofManyWaitersAmongManyIdleThreadsAFewAreSampledAndTheTotalStaysRight() throws InterruptedException {
        CountDownLatch never = new CountDownLatch(1);
        HELD.lock();
        for (int i = 0; i < 3000; i++) {
            Thread.startVirtualThread(i % 3 == 0 ? HELD::lock : () -> ClocksIT.await(never));
        }
        while (HELD.getQueueLength() < 1000) {
            Work.churn();
        }

        Profile profile = Sonde.profile(Settings.lock().wholeJvm(), () -> Thread.sleep(1000));

        assertThat(profile.total()).isCloseTo(1000 * profile.duration().toNanos(), withinPercentage(20));
        assertThat(profile.trust().samples()).isLessThan(profile.duration().toMillis() * 25);
    }
}
