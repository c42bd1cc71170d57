package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Forking;
import dev.sonde.testing.Native;
import dev.sonde.testing.Work;
import java.io.FileInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import one.profiler.AsyncProfiler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What has broken the programs under other profilers' signal handlers. */
class HandlerIT {
    private static final Settings FASTEST = Settings.parse("cpu:100us");

    @Forked
    void errnoIsTheSameAfterASample() {
        Native library = Native.of("""
                #include <errno.h>
                long changes(long rounds) {
                    long seen = 0;
                    *(volatile int *)&errno = 4321;
                    while (rounds--) seen += *(volatile int *)&errno != 4321;
                    return seen;
                }
                """);
        long[] changes = {-1};

        Profile profile = Sonde.profile(FASTEST, () -> changes[0] = library.call("changes", 500_000_000));

        assertThat(profile.share("changes")).isGreaterThan(0.5);
        assertThat(changes[0]).isZero();
    }

    @Test
    void theHandlerNeverAllocatesNotEvenOnAThreadThatTheVmHasNeverSeen() {
        // Stands in for malloc and its kin, and ends the process if one is called while a signal is being handled.
        var guard = Native.compile("""
                #include <pthread.h>
                #include <signal.h>
                #include <stdlib.h>
                #include <time.h>
                extern void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void *, size_t);
                static void check(void) {
                    sigset_t blocked;
                    pthread_sigmask(SIG_BLOCK, 0, &blocked);
                    if (sigismember(&blocked, SIGSTKFLT) && !sigismember(&blocked, SIGSEGV)) _Exit(99);
                }
                void *malloc(size_t size) { check(); return __libc_malloc(size); }
                void *calloc(size_t count, size_t size) { check(); return __libc_calloc(count, size); }
                void *realloc(void *old, size_t size) { check(); return __libc_realloc(old, size); }
                static void *spin(void *unused) {
                    struct timespec used = {0, 0};
                    while (used.tv_nsec < 500000000) clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
                    return unused;
                }
                long run(long unused) {
                    pthread_t thread;
                    return pthread_create(&thread, 0, spin, 0) || pthread_join(thread, 0);
                }
                """, "-pthread");

        Forking.run(Forking.jvm(getClass(), "sampleAForeignThreadBothWays", "").under("env", "LD_PRELOAD=" + guard));
    }

    void sampleAForeignThreadBothWays() {
        Native guard = Native.load(Path.of(System.getenv("LD_PRELOAD")));
        try (Recorder walker = Sonde.start(FAST);
                Recorder asgct = Sonde.start(Settings.parse("cpu:200us,engine=asgct"))) {
            guard.call("run", 0);
            Work.burn(100);

            assertThat(walker.stop().share("spin")).isPositive();
            assertThat(asgct.stop().share("[no Java frame]")).isPositive();
        }
    }

    @Forked
    void anotherLibraryKeepsEverySignalThatItHandles() {
        Native library = Native.of("""
                #include <setjmp.h>
                #include <signal.h>
                static volatile long received;
                static struct sigaction vm;
                static __thread sigjmp_buf *rescue;
                static void count(int signal) { received++; }
                static void on_fault(int signal, siginfo_t *info, void *context) {
                    if (!rescue) return vm.sa_sigaction(signal, info, context);
                    for (volatile int i = 0; i < 100000; i++);
                    siglongjmp(*rescue, 1);
                }
                long install(long unused) {
                    int all[] = {SIGPROF, SIGVTALRM, SIGPWR, SIGSTKFLT};
                    for (int i = 0; i < 4; i++) signal(all[i], count);
                    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
                    return sigaction(SIGSEGV, &action, &vm);
                }
                long survive(long times) {
                    volatile long survived = 0;
                    received = 0;
                    while (survived < times) {
                        sigjmp_buf place;
                        rescue = &place;
                        raise(SIGPROF);
                        if (sigsetjmp(place, 1)) survived++; else *(volatile char *)8 = 0;
                    }
                    rescue = 0;
                    return received;
                }
                """, "-ftls-model=initial-exec");
        library.call("install", 0);
        long[] received = {0};

        Profile profile = Sonde.profile(FAST, () -> {
            received[0] = library.call("survive", 2000);
            // With its usual signals taken, Sonde has only timers, which fire at the kernel's tick.
            Work.burn(800);
        });

        assertThat(received[0]).isEqualTo(2000);
        assertThat(profile.share("Work.burn")).isPositive();
        assertThat(profile.trust().samples()).isGreaterThan(50);
    }

    @Forked
    void asyncProfilerAndSondeBothWorkAtOnce() throws IOException {
        Recorder first = Sonde.start(FAST.thisTask());
        AsyncProfiler peer = AsyncProfiler.getInstance();
        peer.execute("start,event=cpu,interval=1ms");
        Profile profile = Sonde.profile(FAST, () -> Work.burn(400));
        String theirs = peer.execute("stop,collapsed");
        first.close();

        assertThat(profile.total()).isCloseTo(400_000_000L, withinPercentage(10));
        assertThat(profile.share("Work.burn")).isGreaterThan(0.95);
        assertThat(theirs).contains("Work.churn");
    }

    private static AutoCloseable startAnotherCopy() throws ReflectiveOperationException {
        URL[] jar = {Sonde.class.getProtectionDomain().getCodeSource().getLocation()};
        Class<?> copy = new URLClassLoader(jar, ClassLoader.getPlatformClassLoader()).loadClass(Sonde.class.getName());
        return (AutoCloseable) copy.getMethod("start").invoke(null);
    }

    private static List<String> handledSignals() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("SigCgt"))
                .toList();
    }

    @Forked
    void aCopyInAnotherClassLoaderTakesOverAnIdleOnesSignalButNotABusyOnes() throws Exception {
        Sonde.profile(Work::churn);
        List<String> withOneCopy = handledSignals();
        startAnotherCopy().close();
        Recorder busy = Sonde.start(FAST.thisTask());
        assertThat(handledSignals()).isEqualTo(withOneCopy);

        try (var _ = startAnotherCopy()) {
            Work.burn(200);
        }

        assertThat(handledSignals()).isNotEqualTo(withOneCopy);
        assertThat(busy.stop().total()).isGreaterThan(180_000_000);
    }

    @Tag("long")
    @Forked
    void signalsThatArriveAfterAStopOrAfterTheRingIsFreedDoNoHarm() throws InterruptedException {
        Native library = Native.of("""
                #include <signal.h>
                long hold(long block) {
                    sigset_t set;
                    sigemptyset(&set);
                    sigaddset(&set, SIGSTKFLT);
                    return pthread_sigmask(block ? SIG_BLOCK : SIG_UNBLOCK, &set, 0);
                }
                long pending(long unused) {
                    sigset_t set;
                    return sigpending(&set) == 0 && sigismember(&set, SIGSTKFLT);
                }
                """);
        Thread.ofPlatform().daemon().start(() -> Work.burn(60_000));
        for (int i = 0; i < 200; i++) {
            Sonde.profile(FASTEST, Work::churn);
        }
        Sonde.profile(FASTEST, () -> {
            library.call("hold", 1);
            Work.burn(30);
        });
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("sonde")) {
                thread.join();
            }
        }
        assertThat(library.call("pending", 0)).isOne();

        library.call("hold", 0);

        assertThat(Sonde.profile(FAST, () -> Work.burn(100)).share("Work.burn")).isGreaterThan(0.8);
    }

    @Test
    void whenDescriptorsRunShortTimersTakeOverAndTheProgramKeepsHalf() {
        Forking.run(Forking.jvm(getClass(), "sampleMoreThreadsThanDescriptors", "-XX:-MaxFDLimit")
                .under("bash", "-c", "ulimit -n 200 && exec \"$@\"", "bash"));
    }

    void sampleMoreThreadsThanDescriptors() throws Exception {
        CountDownLatch end = new CountDownLatch(1);
        IntStream.range(0, 250).forEach(_ -> Thread.ofPlatform().daemon().start(() -> ClocksIT.await(end)));
        List<FileInputStream> files = new ArrayList<>();

        Profile profile = Sonde.profile(FAST.wholeJvm(), () -> {
            while (files.size() < 80) {
                files.add(new FileInputStream("/dev/null"));
            }
            Work.join(Thread.ofPlatform().name("last").start(() -> Work.burn(300)));
        });

        assertThat(profile.filter(sample -> sample.threadName().equals("last")).total())
                .isCloseTo(300_000_000L, withinPercentage(15));
        assertThat(profile.trust().details()).contains("POSIX timers").containsAnyOf("ulimit -n", "restricted");
    }

    @SuppressWarnings("InfiniteRecursion")
    private static int overflow(int depth) {
        return overflow(depth + 1) + 1;
    }

    @Forked("-Xss256k")
    void samplesAtTheVeryEndOfAStackDoNoHarm() {
        Profile profile = Sonde.profile(
                FASTEST.depth(64),
                () -> Work.repeat(500, () -> {
                    try {
                        overflow(0);
                    } catch (StackOverflowError expected) {
                        Work.sink = 1;
                    }
                }));

        assertThat(profile.share("overflow")).isGreaterThan(0.5);
    }
}
