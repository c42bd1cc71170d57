package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.sample.Sample;
import dev.sonde.testing.Deployment;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Forking;
import dev.sonde.testing.Native;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import workloads.Inlined;

/** Sonde runs none of the program's code, and leaves it its stacks, its signals and its limits. */
class HarmlessIT {
    private static final Set<String> CALLED_BY_SONDE = ConcurrentHashMap.newKeySet();

    private static void note(String method) {
        if (Thread.currentThread().getName().startsWith("sonde-")) {
            CALLED_BY_SONDE.add(method + " on " + Thread.currentThread().getName());
        }
    }

    private static final class WatchedThread extends Thread {
        WatchedThread(Runnable work) {
            super(work);
            setDaemon(true);
        }

        @Override
        public boolean equals(Object other) {
            note("equals");
            return this == other;
        }

        @Override
        public int hashCode() {
            note("hashCode");
            return System.identityHashCode(this);
        }

        @Override
        public String toString() {
            note("toString");
            return super.toString();
        }

        @Override
        public State getState() {
            note("getState");
            return super.getState();
        }

        @Override
        @SuppressWarnings("deprecation")
        public long getId() {
            note("getId");
            return super.getId();
        }

        @Override
        public StackTraceElement[] getStackTrace() {
            note("getStackTrace");
            return super.getStackTrace();
        }

        @Override
        public ClassLoader getContextClassLoader() {
            note("getContextClassLoader");
            return super.getContextClassLoader();
        }

        @Override
        public boolean isInterrupted() {
            note("isInterrupted");
            return super.isInterrupted();
        }
    }

    private static final class WatchedLoader extends URLClassLoader {
        WatchedLoader() {
            super(
                    new URL[] {
                        HarmlessIT.class.getProtectionDomain().getCodeSource().getLocation()
                    },
                    null);
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            note("loadClass " + name);
            return super.loadClass(name, resolve);
        }

        @Override
        public boolean equals(Object other) {
            note("the loader's equals");
            return this == other;
        }

        @Override
        public int hashCode() {
            note("the loader's hashCode");
            return System.identityHashCode(this);
        }
    }

    /** Nothing makes its loader find the types in the signature of the hot method, unless that is reflected on. */
    public static final class Hot implements Runnable {
        static volatile double sink;

        static void spin(Map<String, CountDownLatch> unused) {
            for (int i = 1; i < 100_000; i++) {
                sink = Math.log(sink + i);
            }
        }

        @Override
        public void run() {
            spin(null);
        }
    }

    @Forked("-XX:CompileCommand=quiet -XX:CompileCommand=dontinline,*Hot::spin")
    void noMethodThatTheProgramCanOverrideRunsOnSondesThreads() throws Exception {
        Runnable hot = (Runnable) new WatchedLoader()
                .loadClass(Hot.class.getName())
                .getConstructor()
                .newInstance();
        new WatchedThread(() -> ClocksIT.await(new CountDownLatch(1))).start();
        List<Profile> profiles = new ArrayList<>();
        Thread worker = new WatchedThread(() -> {
            Work.repeat(400, hot);
            for (String settings : List.of(
                    "cpu:1ms",
                    "cpu:200us,engine=asgct",
                    "wall:1ms",
                    "lock",
                    "alloc:1k",
                    "wall:1ms,engine=portable",
                    "lock,engine=portable")) {
                profiles.add(Sonde.profile(Settings.parse(settings), () -> Work.repeat(300, hot)));
            }
        });
        worker.start();
        worker.join();

        assertThat(profiles.getFirst().trust().details()).contains("asked to compile");
        assertThat(profiles.get(2).share("Hot.spin")).isGreaterThan(0.5);
        assertThat(CALLED_BY_SONDE).isEmpty();
    }

    /**
     * A runtime like Go's: its threads compute on stacks of 2 KB and handle signals on an alternate stack, and it takes
     * any fault on them for a fault of its own. And a library of fibres, whose stacks have room for one signal.
     */
    private static final String SMALL_STACKS = """
            #include <pthread.h>
            #include <signal.h>
            #include <stdlib.h>
            #include <sys/auxv.h>
            #include <sys/mman.h>
            #include <time.h>
            static __thread int own;
            static struct sigaction vm;
            static void on_fault(int signal, siginfo_t *info, void *context) {
                if (own) _Exit(98);
                vm.sa_sigaction(signal, info, context);
            }
            static void compute_on(long size) {
                char *guard = mmap(0, 1 << 20, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                mprotect(guard + 65536, 65536, PROT_READ | PROT_WRITE);
                struct timespec used = {0, 0};
                clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
                for (long end = used.tv_sec * 1000000000 + used.tv_nsec + 700000000;
                        used.tv_sec * 1000000000 + used.tv_nsec < end; clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used)) {
                    long rounds = 5000000;
                    // The frame pointer leads into memory that cannot be read.
                    __asm__ volatile("push %%rbp; mov %%rsp, %%r11; mov %1, %%rsp; lea 70000(%1), %%rbp\\n"
                                     "1: dec %0; jnz 1b; mov %%r11, %%rsp; pop %%rbp"
                                     : "+r"(rounds) : "r"(guard + 65536 + size) : "r11", "memory", "cc");
                }
            }
            static void *goroutines(void *unused) {
                static __thread char alternate[32768];
                sigaltstack(&(stack_t){.ss_sp = alternate, .ss_size = sizeof alternate}, 0);
                own = 1;
                compute_on(2048);
                own = 0;
                return unused;
            }
            long run(long unused) {
                sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK}, &vm);
                pthread_t thread;
                pthread_create(&thread, 0, goroutines, 0);
                compute_on((getauxval(AT_MINSIGSTKSZ) + 1536) & -16);
                goroutines(0);
                return pthread_join(thread, 0);
            }
            """;

    @Forked
    void runtimesWithSmallStacksSurviveSamplingOnTheirOwnThreadsAndOnJavas() {
        LongUnaryOperator run = Native.of(SMALL_STACKS, "-pthread", "-fno-asynchronous-unwind-tables", "-mno-red-zone")
                .function("run");
        Profile profile = Sonde.profile(Samples.FAST.wholeJvm(), () -> {
            Work.sink = run.applyAsLong(0);
            // The thread keeps its alternate stack.
            Work.burn(200);
        });

        assertThat(profile.filter(sample -> sample.threadId() < 0).total()).isGreaterThan(300_000_000);
        assertThat(profile.filter(sample -> Samples.holds(sample, "applyAsLong"))
                        .total())
                .isCloseTo(1_400_000_000L, withinPercentage(15));
        assertThat(profile.filter(sample -> Samples.holds(sample, "burn")).total())
                .isCloseTo(200_000_000L, withinPercentage(15));
    }

    @Test
    void underALowLimitOfQueuedSignalsTheProgramKeepsRoomAndEveryThreadIsSampledOrCountedAsLost() {
        Forking.run(Forking.jvm(getClass(), "sampleMoreThreadsThanTimers", "")
                .under(
                        "bash",
                        "-c",
                        "ulimit -i $(($(awk -F '[\\t/]' '/SigQ/ {print $2}' /proc/$$/status) + 600)) && exec \"$@\"",
                        "bash"));
    }

    void sampleMoreThreadsThanTimers() throws IOException {
        CountDownLatch go = new CountDownLatch(1);
        CountDownLatch done = new CountDownLatch(700);
        for (int i = 0; i < 700; i++) {
            Thread.ofPlatform().daemon().start(() -> {
                ClocksIT.await(go);
                Work.burn(2);
                done.countDown();
                // A thread that ended would leave its timer to one that has none.
                ClocksIT.await(new CountDownLatch(1));
            });
        }
        Profile profile = Sonde.profile(Settings.parse("cpu,clock=timer"), () -> {
            Work.join(Thread.ofPlatform().start(() -> Work.burn(1000)));
            assertThatClosingWakesAReader();
        });
        Recorder all = Sonde.start(Settings.parse("cpu,clock=timer"));
        go.countDown();
        ClocksIT.await(done);
        Profile crowded = all.stop();

        assertThat(profile.total()).isGreaterThan(600_000_000);
        assertThat(profile.total() + profile.trust().lost() * 10_000_000).isGreaterThan(950_000_000);
        assertThat(crowded.trust().toString()).contains("got no clock", "ulimit -i");
        assertThat(crowded.total() + crowded.trust().lost() * 10_000_000).isGreaterThan(1_300_000_000);
    }

    /** The JDK does that with a real-time signal. */
    private static void assertThatClosingWakesAReader() throws IOException {
        Pipe pipe = Pipe.open();
        Thread reader = Thread.ofPlatform().daemon().start(() -> {
            try {
                pipe.source().read(ByteBuffer.allocate(1));
            } catch (IOException expected) {
                Work.sink = 1;
            }
        });
        LockSupport.parkNanos(200_000_000);
        pipe.source().close();
        Work.join(reader);
    }

    /** Starts threads as a hook does that is chained above Sonde's: with a function and an argument of its own. */
    private static final String CHAINED_HOOK = """
            #define _GNU_SOURCE
            #include <link.h>
            #include <pthread.h>
            #include <string.h>
            enum { THREADS = 50, WORDS = 1024 };
            static typeof(pthread_create) *volatile *slot;
            static long arguments[THREADS][WORDS];
            static int search(struct dl_phdr_info *info, size_t size, void *unused) {
                for (int i = 0; i < info->dlpi_phnum && strstr(info->dlpi_name, "libjvm.so"); i++) {
                    const ElfW(Phdr) *part = &info->dlpi_phdr[i];
                    void **words = (void **)((info->dlpi_addr + part->p_vaddr) & -8);
                    for (size_t k = 0; part->p_type == PT_LOAD && part->p_flags & PF_W && k < part->p_filesz / 8; k++)
                        if (words[k] == (void *)pthread_create) slot = (void *)&words[k];
                }
                return 0;
            }
            long find_import(long unused) { return dl_iterate_phdr(search, 0), slot != 0; }
            static void *nothing(void *unused) { return 0; }
            long words_changed(long filling) {
                if (*slot == pthread_create) return -1;
                long changed = 0;
                for (int i = 0; i < THREADS; i++) {
                    pthread_t thread;
                    for (int k = 0; k < WORDS; k++) arguments[i][k] = filling;
                    (*slot)(&thread, 0, nothing, arguments[i]);
                    pthread_join(thread, 0);
                    for (int k = 0; k < WORDS; k++) changed += arguments[i][k] != filling;
                }
                return changed;
            }
            """;

    /** At so short an interval, any small number looks like the VM's distance to a new thread's first sample. */
    @Forked
    void theArgumentOfAnotherHookOnNewThreadsIsNotTakenForOneOfTheVmsThreads() {
        Native hook = Native.of(CHAINED_HOOK, "-pthread");
        LongUnaryOperator wordsChanged = hook.function("words_changed");
        assertThat(hook.call("find_import", 0)).isOne();

        try (var _ = Sonde.start(Settings.allocation().intervalBytes(8))) {
            assertThat(wordsChanged.applyAsLong(0)).isZero();
            assertThat(wordsChanged.applyAsLong(8)).isZero();
        }
    }

    /** Gives the CPU time that this copy of Sonde sees of some work, which all copies begin together. */
    public static final class Copy implements Callable<Long> {
        @Override
        public Long call() throws Exception {
            CyclicBarrier together = (CyclicBarrier) System.getProperties().get("barrier");
            Sonde.profile(Settings.lock(), () -> {});
            long least = Long.MAX_VALUE;
            for (int round = 0; round < 40; round++) {
                together.await();
                try (Recorder recorder = Sonde.start(Samples.FAST.thisTask())) {
                    together.await();
                    Work.burn(25);
                    together.await();
                    least = Math.min(least, recorder.stop().total());
                }
            }
            return least;
        }
    }

    @Tag("long")
    @Forked
    void copiesThatStartAtTheSameMomentEachGetASignalOfTheirOwn() throws Exception {
        System.getProperties().put("barrier", new CyclicBarrier(3));
        try (ExecutorService pool = Executors.newCachedThreadPool()) {
            List<Callable<Long>> copies =
                    List.of(new Copy(), new Deployment().make(Copy.class), new Deployment().make(Copy.class));
            for (Future<Long> least : pool.invokeAll(copies)) {
                assertThat(least.get()).isPositive();
            }
        }
    }

    @Forked
    void controlCharactersInAThreadsNameStayText() {
        String name = "evil\u001b[2J\nTrust: forged";
        Thread.ofPlatform().daemon().name(name).start(() -> Inlined.spin(60));
        Recorder all = Sonde.start(Samples.FAST);
        Profile task = Sonde.profile(Samples.FAST, () -> LockSupport.parkNanos(300_000_000));
        Sample sample = all.stop()
                .samples()
                .filter(each -> each.threadName().equals(name))
                .findFirst()
                .orElseThrow();

        assertThat(task.trust().details()).contains("evil?[2J?Trust: forged").doesNotContain("\u001b");
        assertThat(sample.toString()).contains("evil?[2J?Trust: forged");
    }
}
