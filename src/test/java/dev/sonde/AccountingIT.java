package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.OperatingSystemMXBean;
import dev.sonde.sample.Sample.Accuracy;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Native;
import dev.sonde.testing.Programs;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Tag;
import workloads.Stubs;

/** No sample vanishes, and none lies. */
class AccountingIT {
    private static long programCpuNanos() {
        long own = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("sonde"))
                .mapToLong(thread -> ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.threadId()))
                .sum();
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getProcessCpuTime() - own;
    }

    @Forked
    void aFailedWalkIsTakenAgainAndMarkedBiasedOrKeptUnderItsReason() {
        // Retaking is rationed by how long it takes, so a busy machine needs longer for as many samples.
        Recorder recorder = Sonde.start(Settings.parse("cpu:2ms,engine=asgct,scope=task"));
        for (int i = 0; i < 30 && recorder.snapshot().trust().biased() <= 10; i++) {
            Stubs.main(new String[] {"0.5"});
        }
        Profile profile = recorder.stop();

        Profile biased = profile.filter(sample -> sample.accuracy() == Accuracy.BIASED);
        assertThat(biased.trust().samples()).isGreaterThan(5);
        assertThat(biased.share("Forking.main")).isEqualTo(1);
        assertThat(profile.trust().details()).contains("the stack at the thread's next safepoint");
        assertThat(profile.samples())
                .allSatisfy(sample -> assertThat(sample.frames().getLast().name())
                        .matches(sample.accuracy() == Accuracy.PARTIAL ? "\\[.+]" : ".*Forking.main"));
    }

    @Forked("-XX:-Inline")
    void aStackThatAsyncGetCallTraceCutsShortIsNotCalledExact() {
        Profile profile = Sonde.profile(Settings.parse("cpu:200us,engine=asgct"), () -> Programs.relay(700));

        assertThat(profile.filter(sample -> sample.accuracy() == Accuracy.EXACT).share("Forking.main"))
                .isEqualTo(1);
    }

    @Forked
    void sampledTimeAndCountedLossesAddUpToTheCpuTimeUsed() throws Exception {
        // No clock can reach a thread that blocks every signal.
        Native library = Native.of("""
                #include <pthread.h>
                #include <signal.h>
                #include <time.h>
                static void *spin(void *unused) {
                    sigset_t all;
                    sigfillset(&all);
                    pthread_sigmask(SIG_BLOCK, &all, 0);
                    struct timespec used = {0, 0};
                    while (used.tv_nsec < 600000000) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
                    return unused;
                }
                long run(long unused) {
                    pthread_t thread;
                    return pthread_create(&thread, 0, spin, 0) || pthread_join(thread, 0);
                }
                """, "-pthread");
        programCpuNanos();

        Recorder recorder = Sonde.start(Settings.parse("cpu:1ms"));
        long before = programCpuNanos();
        Programs.compile(0.5);
        library.call("run", 0);
        long used = programCpuNanos() - before;
        Profile profile = recorder.stop();

        assertThat(profile.trust().lost()).isBetween(550L, 800L);
        assertThat(profile.trust().details()).contains("threads that block signals");
        assertThat(profile.total() + profile.trust().lost() * 1_000_000)
                .isCloseTo(used - Samples.compilingSonde(profile), withinPercentage(4));
    }

    private static void deep(int depth, Runnable bottom) {
        if (depth == 0) {
            bottom.run();
        } else {
            deep(depth - 1, bottom);
        }
    }

    /** A loop without a safepoint poll keeps a collection, and so Sonde's reader, waiting. */
    private static void holdUpTheReader() {
        long x = Work.sink;
        for (int i = 0; i < rounds; i++) {
            x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
        }
        Work.sink = x;
    }

    private static int rounds = 1000;

    @Tag("long")
    @Forked("-Xbatch -XX:-TieredCompilation -XX:+UseSerialGC -XX:-UseCountedLoopSafepoints -Xss8m")
    void aFullRingIsCountedAsLostAndTheTotalStaysRight() {
        Work.repeat(200, AccountingIT::holdUpTheReader);
        rounds = 500_000_000;
        Thread collector = Thread.ofPlatform().unstarted(() -> {
            Work.burn(50);
            System.gc();
        });
        programCpuNanos();

        Recorder recorder = Sonde.start(FAST.depth(10_000));
        long before = programCpuNanos();
        collector.start();
        deep(8000, AccountingIT::holdUpTheReader);
        long used = programCpuNanos() - before;
        Profile profile = recorder.stop();

        assertThat(profile.trust().details()).contains("faster than Sonde's reader");
        assertThat(profile.total() + profile.trust().lost() * 200_000).isCloseTo(used, withinPercentage(10));
        assertThat(profile.share("AccountingIT.deep")).isPositive();
    }

    @Tag("long")
    @Forked("-Xint -Xss16m")
    void aWalkThatTakesLongerThanTheIntervalDoesNotStarveTheThread() {
        Settings settings = Settings.parse("cpu:100us,depth=32768");

        Profile profile = Sonde.profile(settings, () -> deep(30_000, () -> Work.burn(500)));

        assertThat(profile.samples()
                        .mapToInt(sample -> sample.frames().size())
                        .max()
                        .orElseThrow())
                .isGreaterThan(30_000);
    }
}
