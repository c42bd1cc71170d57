package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Work;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import org.junit.jupiter.api.Tag;

/** Waits for a lock are charged to what its owner was doing. */
class HoldersIT {
    private static final class Shared {}

    private final ReentrantLock lock = new ReentrantLock(true);
    private final Object monitor = new Shared();
    private final AtomicLong computed = new AtomicLong();
    private final AtomicLong parked = new AtomicLong();

    private void underLock(Runnable work) {
        lock.lock();
        try {
            work.run();
        } finally {
            lock.unlock();
        }
    }

    private void underMonitor(Runnable work) {
        synchronized (monitor) {
            work.run();
        }
    }

    private void compute() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < 30_000_000) {
            Work.churn();
        }
        computed.addAndGet(System.nanoTime() - start);
    }

    private void nap() {
        long start = System.nanoTime();
        while (System.nanoTime() - start < 15_000_000) {
            LockSupport.parkNanos(5_000_000);
        }
        parked.addAndGet(System.nanoTime() - start);
    }

    /** Two threads take turns, so one always waits while the other holds the lock. */
    private Profile contend(String settings, Thread.Builder threads, Consumer<Runnable> under) {
        computed.set(0);
        parked.set(0);
        Runnable turns = () -> {
            for (long end = System.nanoTime() + 1_200_000_000;
                    System.nanoTime() < end;
                    LockSupport.parkNanos(1_000_000)) {
                under.accept(() -> {
                    compute();
                    nap();
                });
            }
        };
        Profile waits = Sonde.profile(Settings.parse(settings), () -> {
            Thread other = threads.start(turns);
            Work.join(threads.start(turns));
            Work.join(other);
        });
        Profile holders = waits.holders();
        double computing = holders.share("HoldersIT.compute");
        double known = computing + holders.share("HoldersIT.nap");

        assertThat(holders.total()).isEqualTo(waits.total());
        assertThat(known).as("%s", holders).isGreaterThan(0.6);
        assertThat(computing / known)
                .as("%s", holders)
                .isCloseTo(
                        (double) computed.get() / (double) (computed.get() + parked.get()),
                        within(0.1 + holders.trust().margin(0.5)));
        return waits;
    }

    @Forked
    void aWaitGoesToTheOwnerWhetherItComputesOrIsParkedAlsoInASavedFile() {
        Profile waits = contend("lock", Thread.ofPlatform(), this::underMonitor);

        for (Path file : List.of(Path.of("lock.jfr"), Path.of("lock.html"))) {
            waits.save(file);
            assertThat(Profile.read(file).holders().share("HoldersIT.nap"))
                    .isEqualTo(waits.holders().share("HoldersIT.nap"));
        }
        assertThat(waits.holders().selfShare("HoldersIT.Shared")).isGreaterThan(0.9);
    }

    @Tag("long")
    @Forked({"-XX:+UseG1GC", "-XX:+UseZGC"})
    void soDoesOneForALockAndOneOfAVirtualThread() {
        contend("lock", Thread.ofPlatform(), this::underLock);
        contend("lock", Thread.ofVirtual(), this::underLock);
        if (Runtime.getRuntime().availableProcessors() > 1) {
            contend("lock", Thread.ofVirtual(), this::underMonitor);
        }
    }

    @Tag("long")
    @Forked
    void thePortableSamplerKnowsPlatformThreadsOwners() {
        contend("lock,engine=portable", Thread.ofPlatform(), this::underMonitor);
    }

    private static void stay(CountDownLatch holding) {
        holding.countDown();
        ClocksIT.await(new CountDownLatch(1));
    }

    private static Thread waiting(Thread.Builder builder, Runnable work) {
        Thread thread = builder.start(work);
        while (thread.getState() != Thread.State.WAITING && thread.getState() != Thread.State.BLOCKED) {
            LockSupport.parkNanos(1_000_000);
        }
        return thread;
    }

    @Forked
    void aParkedVirtualOwnerIsFoundAndAReadLockHasNone() throws InterruptedException {
        CountDownLatch holding = new CountDownLatch(1);
        Thread owner = waiting(Thread.ofVirtual().name("owner"), () -> underMonitor(() -> stay(holding)));
        holding.await();
        ReentrantReadWriteLock readWrite = new ReentrantReadWriteLock();
        readWrite.readLock().lock();
        Thread waiter = waiting(Thread.ofPlatform().daemon(), () -> underMonitor(Work::churn));
        waiting(Thread.ofPlatform().daemon(), () -> readWrite.writeLock().lock());

        Profile holders = Sonde.profile(Settings.lock().wholeJvm(), () -> Thread.sleep(400))
                .holders();

        assertThat(holders.share("HoldersIT.stay")).as("%s", holders).isCloseTo(0.5, within(0.15));
        assertThat(holders.share("[owner unknown]")).isCloseTo(0.5, within(0.15));
        assertThat(Sonde.inspect(waiter).toString())
                .contains("waiting for the monitor of a dev.sonde.HoldersIT$Shared, held by \"owner\" #"
                        + owner.threadId())
                .doesNotContain("Deadlock");
        assertThatIllegalStateException()
                .isThrownBy(() -> Sonde.profile(() -> {}).holders());
    }

    @Forked
    void inspectNamesADeadlockAcrossKindsOfLockAndThread() {
        CountDownLatch holding = new CountDownLatch(2);
        Runnable meet = () -> {
            holding.countDown();
            ClocksIT.await(holding);
        };
        Thread one = Thread.ofPlatform()
                .daemon()
                .name("one")
                .start(() -> underMonitor(() -> {
                    meet.run();
                    underLock(Work::churn);
                }));
        Thread two = Thread.ofVirtual()
                .name("two")
                .start(() -> underLock(() -> {
                    meet.run();
                    underMonitor(Work::churn);
                }));
        while (!lock.hasQueuedThreads()
                || one.getState() != Thread.State.WAITING
                || two.getState() != Thread.State.BLOCKED) {
            LockSupport.parkNanos(1_000_000);
        }
        LockSupport.parkNanos(50_000_000);

        assertThat(Sonde.inspect(one).toString())
                .contains("waiting for java.util.concurrent.locks.ReentrantLock, held by \"two\"")
                .containsPattern("Deadlock: \"one\" #\\d+ waits for \"two\" #\\d+ waits for \"one\"");
    }

    /** Without strip mining, a counted loop has no safepoint poll. */
    private static void spin() {
        long x = Work.sink;
        for (int i = 0; i < 60_000_000; i++) {
            x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
        }
        Work.sink = x;
    }

    @Tag("long")
    @Forked("-XX:+UseSerialGC -XX:-UseCountedLoopSafepoints -XX:-TieredCompilation -Xbatch -Xmx64m")
    void aPauseThatIsSlowToBeginNamesTheCodeThatDelaysIt() throws InterruptedException {
        for (int i = 0; i < 3; i++) {
            spin();
        }
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                spin();
            }
        });
        Profile profile = Sonde.profileFor(Duration.ofMillis(2500), Settings.parse("wall:2ms,scope=jvm"), () -> {
            try (var _ = Sonde.span("collect")) {
                System.gc();
            }
            Thread.sleep(5);
        });
        Profile delaying = profile.focus("[delays safepoint]");

        assertThat(delaying.share("HoldersIT.spin")).as("%s", profile).isGreaterThan(0.9);
        assertThat((double) delaying.total())
                .isGreaterThan(0.4 * (double) profile.duration().toNanos());
        assertThat(profile.toString()).contains("keeping the VM from a safepoint");
    }
}
