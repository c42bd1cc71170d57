package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.sample.Sample;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Native;
import dev.sonde.testing.Seccomp;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;

class ClocksIT {
    private static final List<Settings> BOTH_CLOCKS =
            List.of(Settings.parse("cpu:500us"), Settings.parse("cpu:500us,clock=timer"));

    private static void large() {
        Work.burn(9);
    }

    private static void small() {
        Work.burn(3);
    }

    @Forked
    void sharesAndTheTotalMatchTheThreadsOwnClock() {
        for (Settings settings : BOTH_CLOCKS) {
            long[] used = {0};
            Profile profile = Sonde.profile(settings, () -> {
                long before = Work.cpuNanos();
                Work.repeat(1500, () -> {
                    large();
                    small();
                });
                used[0] = Work.cpuNanos() - before;
            });

            assertThat(profile.total()).isCloseTo(used[0], withinPercentage(3));
            assertThat(profile.share("ClocksIT.large")).isCloseTo(0.75, within(0.12));
        }
    }

    @Forked
    void theShortestIntervalGivesThatManySamplesWherePerfIsAllowed() {
        Profile profile = Sonde.profile(Settings.parse("cpu:100us"), () -> Work.burn(500));

        assertThat(profile.total()).isCloseTo(500_000_000L, withinPercentage(10));
        assertThat(profile.trust().samples())
                .isGreaterThan(profile.trust().details().contains("by perf_event_open") ? 3500 : 30);
    }

    @Forked
    void threadsFromBeforeAndAfterTheStartAreSampledUnderTheirIdsAndNames() {
        for (Settings settings : BOTH_CLOCKS) {
            CountDownLatch started = new CountDownLatch(1);
            Thread early = Thread.ofPlatform()
                    .name("an early thread with a long name")
                    .start(() -> {
                        await(started);
                        Work.burn(300);
                    });
            Recorder recorder = Sonde.start(settings);
            started.countDown();
            Thread late = Thread.ofPlatform().name("späte Ωmega").start(() -> Work.burn(300));
            Work.join(early);
            Work.join(late);
            Profile profile = recorder.stop();

            for (Thread thread : List.of(early, late)) {
                Profile own = profile.filter(sample -> sample.threadId() == thread.threadId());
                assertThat(own.total()).isCloseTo(300_000_000L, withinPercentage(15));
                assertThat(own.samples().map(Sample::threadName)).containsOnly(thread.getName());
            }
        }
    }

    static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    @Forked
    void aThreadThatNativeCodeStartsIsFound() {
        Native library = Native.of("""
                #include <pthread.h>
                #include <time.h>
                static void *spin(void *unused) {
                    pthread_setname_np(pthread_self(), "from-c");
                    struct timespec used = {0, 0};
                    while (used.tv_sec < 1) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
                    return unused;
                }
                long run(long unused) {
                    pthread_t thread;
                    return pthread_create(&thread, 0, spin, 0) || pthread_join(thread, 0);
                }
                """, "-pthread");

        Profile profile = Sonde.profile(Settings.parse("cpu:1ms,scope=jvm"), () -> library.call("run", 0));

        assertThat(profile.filter(sample -> sample.threadName().equals("from-c") && sample.threadId() < 0)
                        .total())
                .isGreaterThan(300_000_000);
    }

    /** On Linux 6.16 to 6.17.7, that call hangs the whole machine. Here it ends the process. */
    @Forked
    void noClockIsArmedToRunOutByItself() {
        Seccomp.install("""
                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_ioctl, 0, 3),
                BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, args[1])),
                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, PERF_EVENT_IOC_REFRESH, 0, 1),
                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL_PROCESS)
                """);
        for (String settings : List.of("cpu:1ms", "wall:1ms")) {
            Profile profile = Sonde.profile(
                    Settings.parse(settings),
                    () -> Work.join(Thread.ofPlatform().start(() -> Work.burn(200))));
            assertThat(profile.share("Work.burn")).isGreaterThan(0.3);
        }
    }

    @Forked
    void wherePerfIsDeniedTimersTakeOverAndTrustSaysWhy() {
        Seccomp.denyPerf();
        Profile profile = Sonde.profile(Settings.parse("cpu:100us"), () -> Work.burn(500));

        assertThat(profile.trust().details()).contains("by POSIX timers", "perf is restricted", "perf_event_paranoid");
        assertThat(profile.total()).isCloseTo(500_000_000L, withinPercentage(10));
    }

    @Forked
    void noClockAndNoThreadIsLeftAfterTheLastRecorder() throws Exception {
        for (Settings settings : BOTH_CLOCKS) {
            Recorder recorder = Sonde.start(settings);
            Work.join(Thread.ofPlatform().start(() -> Work.burn(20)));
            assertThat(clocks()).isPositive();

            recorder.close();

            assertThat(clocks()).isZero();
        }
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("sonde")) {
                thread.join();
            }
        }
        assertThat(Sonde.profile(BOTH_CLOCKS.getFirst(), () -> Work.burn(100)).share("Work.burn"))
                .isGreaterThan(0.8);
    }

    static long clocks() throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            long events = descriptors.filter(ClocksIT::isPerfEvent).count();
            Path timers = Path.of("/proc/self/timers");
            return events + (Files.exists(timers) ? Files.readAllLines(timers).size() : 0);
        }
    }

    private static boolean isPerfEvent(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().contains("perf_event");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
