package dev.sonde;

import static dev.sonde.testing.Samples.sampledAndLost;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Forking;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

/** Wall time goes to the stack that a thread had then, and all of it is accounted for. */
class WallBalanceIT {
    private static final Settings WALL = Settings.wall().interval(Duration.ofMillis(1));
    private static final Object MONITOR = new Object();

    public static volatile Object[] live = {};

    private static void collect() {
        System.gc();
    }

    private static void nap() {
        LockSupport.parkNanos(20_000_000);
    }

    private static void compute() {
        for (int i = 0; i < 30; i++) {
            Work.churn();
        }
    }

    private static void touch(MemorySegment pages) {
        for (long at = 0; at < pages.byteSize(); at += 4096) {
            pages.set(ValueLayout.JAVA_BYTE, at, (byte) 1);
        }
    }

    /** Runs two steps in turn, and checks the first's share against their own clock. */
    private static Profile alternate(String name, Runnable first, String otherName, Runnable second) {
        long[] nanos = new long[2];
        Profile profile = Sonde.profileFor(Duration.ofMillis(1200), WALL, () -> {
            long start = System.nanoTime();
            first.run();
            long middle = System.nanoTime();
            second.run();
            nanos[0] += middle - start;
            nanos[1] += System.nanoTime() - middle;
        });
        double share = profile.share(name) / (profile.share(name) + profile.share(otherName));
        double lost = 1 - (double) profile.total() / (double) sampledAndLost(profile);
        assertThat(share)
                .as("%s", profile)
                .isCloseTo((double) nanos[0] / (double) (nanos[0] + nanos[1]), within(0.05 + lost));
        assertThat(lost).isLessThan(0.25);
        return profile;
    }

    private static void fillHeap() {
        live = new Object[400_000];
        for (int i = 0; i < live.length; i++) {
            live[i] = new long[4];
        }
    }

    private static void checkPauses() {
        Profile profile = alternate("collect", WallBalanceIT::collect, "nap", WallBalanceIT::nap);

        assertThat(profile.filter(sample -> sample.frames().getFirst().name().equals("[GC pause]"))
                        .share("collect"))
                .isGreaterThan(0.9);
        assertThat(profile.share("[GC pause]")).isGreaterThan(0.7 * profile.share("collect"));
    }

    @Forked({"-XX:+UseG1GC", "-XX:+UseSerialGC"})
    void aPauseStandsUnderTheStackThatSufferedIt() {
        fillHeap();
        checkPauses();
    }

    @Forked
    void soDoesAVirtualThreadsPause() throws InterruptedException, ExecutionException {
        fillHeap();
        var check = new FutureTask<>(WallBalanceIT::checkPauses, true);
        Thread.startVirtualThread(check);
        assertThat(check.get()).isTrue();
    }

    @Forked
    void aWaitForALockGoesOnThroughPauses() throws InterruptedException {
        fillHeap();
        long[] waited = {0};
        Profile profile = Sonde.profile(Settings.parse("lock"), () -> {
            Thread waiter;
            synchronized (MONITOR) {
                waiter = Thread.ofPlatform().start(() -> {
                    long before = System.nanoTime();
                    synchronized (MONITOR) {
                        waited[0] = System.nanoTime() - before;
                    }
                });
                while (waiter.getState() != Thread.State.BLOCKED) {
                    Thread.sleep(1);
                }
                for (long end = System.nanoTime() + 1_200_000_000; System.nanoTime() < end; ) {
                    collect();
                }
                nap(); // a lock's class can only be read after the pause
            }
            waiter.join();
        });

        assertThat((double) sampledAndLost(profile) / (double) waited[0]).isCloseTo(1, within(0.1));
        assertThat(profile.selfShare("java.lang.Object")).isGreaterThan(0.95);
    }

    @Forked
    void pageFaultsStandUnderTheMethodThatTookThem() throws IOException {
        try (FileChannel file = FileChannel.open(
                Path.of("pages"), StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            Runnable fault = () -> fault(file);
            alternate("fault", fault, "compute", WallBalanceIT::compute);
        }
    }

    private static void fault(FileChannel file) {
        try (Arena arena = Arena.ofConfined()) {
            touch(file.map(FileChannel.MapMode.PRIVATE, 0, 2 << 20, arena));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    @Forked
    void aSteadyRecorderLosesNothingToOthersThatComeAndGo() throws InterruptedException {
        Recorder steady = Sonde.start(Settings.parse("wall,scope=task"));
        for (int i = 0; i < 100; i++) {
            Sonde.profile(Settings.parse("wall:5ms"), () -> Thread.sleep(2));
            Thread.sleep(2);
        }
        Profile profile = steady.stop();

        assertThat(sampledAndLost(profile)).isEqualTo(profile.duration().toNanos());
        assertThat((double) profile.total())
                .isGreaterThan(0.9 * (double) profile.duration().toNanos());
    }

    @Forked
    void aTasksOwnTimeIsWholeAmongThousandsOfThreads() throws InterruptedException {
        for (int i = 0; i < 3000; i++) {
            Thread.ofPlatform().daemon().stackSize(200_000).start(() -> LockSupport.parkNanos(Long.MAX_VALUE));
        }
        Profile profile = Sonde.profile(Settings.wall(), () -> Thread.sleep(400));

        assertThat(sampledAndLost(profile)).isEqualTo(profile.duration().toNanos());
        assertThat((double) profile.total())
                .isGreaterThan(0.9 * (double) profile.duration().toNanos());
        Runtime.getRuntime().halt(0);
    }

    @Forked
    void aRecordingThatNoTickMeetsIsLostAndNotEmpty() throws InterruptedException {
        Profile profile = Sonde.profile(Settings.wall().interval(Duration.ofHours(1)), () -> Thread.sleep(20));

        assertThat(sampledAndLost(profile)).isEqualTo(profile.duration().toNanos());
    }

    @Test
    void aWaitForTheOnlyCoreIsShownAsSuch() {
        Forking.run(Forking.jvm(WallBalanceIT.class, "shareOneCore", "").onOneCore());
    }

    void shareOneCore() throws InterruptedException {
        AtomicBoolean done = new AtomicBoolean();
        Thread rival = Thread.ofPlatform().start(() -> {
            while (!done.get()) {
                Work.churn();
            }
        });
        // Read inside the recording, since Sonde's first start takes CPU time on this thread too.
        long[] cpu = new long[1];
        Profile profile = Sonde.profile(WALL, () -> {
            long before = Work.cpuNanos();
            for (long end = System.nanoTime() + 1_500_000_000; System.nanoTime() < end; ) {
                compute();
            }
            cpu[0] = Work.cpuNanos() - before;
        });
        double waiting = 1 - (double) cpu[0] / (double) profile.duration().toNanos();
        done.set(true);
        rival.join();

        assertThat(profile.share("compute")).isGreaterThan(0.95);
        assertThat(profile.share("[waiting for CPU]")).as("%s", profile).isCloseTo(waiting, within(0.15));
    }
}
