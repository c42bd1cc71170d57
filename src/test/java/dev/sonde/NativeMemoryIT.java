package dev.sonde;

import static dev.sonde.assertj.ProfileAssertions.assertThat;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.sample.Metric;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Forking;
import dev.sonde.testing.Native;
import dev.sonde.testing.Scratch;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongUnaryOperator;
import java.util.zip.Deflater;
import one.profiler.AsyncProfiler;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory outside the Java heap goes to the code that took it, until it is freed. */
class NativeMemoryIT {
    private static final long MB = 1 << 20;
    private static final int BLOCK = 4096;
    private static final long LEAK = 100 * MB;

    /** Enough samples at the default interval that 5% is five standard deviations. */
    private static final long FREED = 5120 * MB;

    private static final Settings LIVE = Settings.nativeLive().intervalBytes(128 << 10);

    private static final String LIBRARY = """
            #include <jni.h>
            #include <malloc.h>
            #include <pthread.h>
            #include <signal.h>
            #include <stdlib.h>
            #include <string.h>
            #include <sys/mman.h>
            #include <sys/wait.h>
            #include <unistd.h>
            void *volatile kept;
            JNIEXPORT void JNICALL Java_dev_sonde_NativeMemoryIT_take(JNIEnv *env, jclass type, jint size) {
                kept = malloc(size);
            }
            long leak(long size) { kept = malloc(size); return 1; }
            long churn(long size) { kept = malloc(size); free(kept); return 1; }
            long each_form(long size) {
                void *block = NULL;
                kept = realloc(realloc(malloc(size / 4), size / 2), size);
                kept = realloc(kept, -size * size * size) == NULL ? aligned_alloc(64, size) : NULL;
                kept = memalign(64, size);
                kept = valloc(size);
                return posix_memalign(&block, 64, size);
            }
            long map(long size) {
                char *start = mmap(NULL, 4 * size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
                mmap(start, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
                mmap(start, size / 4, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
                return munmap(start + size / 2, size / 4);
            }
            static void *work_alone(void *size) {
                sigset_t all;
                sigfillset(&all);
                pthread_sigmask(SIG_BLOCK, &all, NULL);
                kept = malloc((size_t)size);
                return NULL;
            }
            long on_small_stack(long size) {
                pthread_attr_t small;
                pthread_t thread;
                pthread_attr_init(&small);
                pthread_attr_setstacksize(&small, PTHREAD_STACK_MIN);
                return pthread_create(&thread, &small, work_alone, (void *)size) + pthread_join(thread, NULL);
            }
            long in_child(long size) {
                int status = -1;
                pid_t child = fork();
                if (child == 0) { kept = malloc(size); _exit(7); }
                waitpid(child, &status, 0);
                return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
            }
            long address_of_malloc(long unused) { return (long)malloc; }
            """;

    private final List<Object> kept = new ArrayList<>();
    private final Path library = Native.compile(LIBRARY, "-fno-builtin");

    private static native void take(int size);

    private static MethodHandle function(String name, int arguments) {
        Linker linker = Linker.nativeLinker();
        FunctionDescriptor one = FunctionDescriptor.of(JAVA_LONG, JAVA_LONG);
        return linker.downcallHandle(
                linker.defaultLookup().find(name).orElseThrow(),
                arguments == 1 ? one : one.appendArgumentLayouts(JAVA_LONG));
    }

    private static long call(MethodHandle function, Object... arguments) {
        try {
            return (long) function.invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new AssertionError(e);
        }
    }

    private void leakArena() {
        for (long taken = 0; taken < LEAK; taken += BLOCK) {
            Arena.global().allocate(BLOCK);
            if (taken % MB == 0) {
                LockSupport.parkNanos(1000);
            }
        }
    }

    private void underFrozenFrame() {
        try (var _ = Sonde.label("tenant", "acme")) {
            leakArena();
        }
    }

    private void leakBuffers() {
        for (long taken = 0; taken < LEAK; taken += BLOCK) {
            kept.add(ByteBuffer.allocateDirect(BLOCK));
        }
    }

    private static void leakByDowncall() {
        MethodHandle calloc = function("calloc", 2);
        MethodHandle free = function("free", 1);
        for (long taken = 0; taken < LEAK; taken += BLOCK) {
            call(calloc, BLOCK / 8L, 8L);
            call(free, call(calloc, 1L, 500L));
        }
    }

    private static void leakByJni() {
        for (long taken = 0; taken < LEAK; taken += BLOCK) {
            take(BLOCK);
        }
    }

    private static void freeAtOnce(LongUnaryOperator churn) {
        for (long taken = 0; taken < FREED; taken += BLOCK) {
            Work.sink = churn.applyAsLong(BLOCK);
        }
    }

    private static long under(Profile profile, String method) {
        return profile.focus("*NativeMemoryIT." + method).total();
    }

    @Forked
    void fourLeaksAreFoundBesideWhatIsFreed() {
        Profile live;
        Profile taken;
        try (Recorder all = Sonde.start(Settings.nativeMemory());
                Recorder recorder = Sonde.start(LIVE)) {
            System.load(library.toString());
            Work.join(Thread.startVirtualThread(this::underFrozenFrame));
            leakBuffers();
            leakByDowncall();
            leakByJni();
            freeAtOnce(Native.load(library).function("churn"));
            live = recorder.stop();
            taken = all.stop();
        }

        for (String leak : List.of("underFrozenFrame", "leakBuffers", "leakByDowncall", "leakByJni")) {
            assertThat(under(live, leak)).as(leak).isCloseTo(LEAK, withinPercentage(10));
        }
        assertThat(under(live, "freeAtOnce")).isLessThan(2 * MB);
        assertThat(under(taken, "freeAtOnce")).isCloseTo(FREED, withinPercentage(5));
        assertThat(live.byLabel("tenant").get("acme").total()).isCloseTo(LEAK, withinPercentage(10));
        assertThat(live.focus("*.leakByDowncall").selfShare("calloc")).isGreaterThan(0.95);
        assertThat(live.focus("*.leakByJni").share("Java_dev_sonde_NativeMemoryIT_take"))
                .isGreaterThan(0.95);
        assertThat(live.toString()).contains("Resident size grew by");
        assertThat(live.trust().details()).contains("downcall handle that was made before the start");
    }

    @Tag("long")
    @ParameterizedTest
    @ValueSource(strings = {"libjemalloc.so.2", "libtcmalloc_minimal.so.4"})
    void soTheyAreOverAnotherAllocator(String name) {
        Path allocator = Path.of("/usr/lib/x86_64-linux-gnu", name);
        assumeTrue(Files.exists(allocator), name + " is not installed");

        // A downcall reaches the calloc of glibc. Two allocators that race for sbrk crash without a profiler too.
        Forking.run(Forking.jvm(NativeMemoryIT.class, "fourLeaksAreFoundBesideWhatIsFreed", "")
                .variable("TCMALLOC_SKIP_SBRK", "true")
                .variable("LD_PRELOAD", allocator.toString()));
    }

    @Forked
    void eachFunctionIsALeafAndOnlyWhatIsMappedCounts() {
        Native functions = Native.load(library);
        long plain = functions.call("address_of_malloc", 0);
        LongUnaryOperator eachForm = functions.function("each_form");
        LongUnaryOperator map = functions.function("map");

        Profile live = Sonde.profile(LIVE, () -> {
            Work.sink = eachForm.applyAsLong(MB) + map.applyAsLong(64 * MB);
            kept.add(new Deflater());
            assertThat(functions.call("address_of_malloc", 0)).isNotEqualTo(plain);
        });

        for (String leaf : List.of("realloc", "aligned_alloc", "memalign", "valloc", "posix_memalign")) {
            assertThat(live.focus("each_form").focus(leaf).total()).as(leaf).isEqualTo(MB);
        }
        assertThat(live.focus("each_form").total()).isEqualTo(5 * MB);
        assertThat(live.focus("map").focus("mmap").total()).isEqualTo(32 * MB);
        assertThat(live.focus("java.util.zip.Deflater.*").total()).isPositive();
        assertThat(functions.call("address_of_malloc", 0)).as("after the stop").isEqualTo(plain);
        for (String format : List.of("html", "jfr", "pb.gz")) {
            Path file = Scratch.folder().resolve("live." + format);
            live.save(file);
            assertThat(Profile.read(file).metric()).isEqualTo(Metric.NATIVELIVE);
            assertThat(Profile.read(file).toString()).isEqualTo(live.toString());
        }
    }

    @Forked({"-Xms16m -Xmx1g -XX:+UseSerialGC"})
    void theJavaHeapAndWhatWasTakenBeforeTheStartAreLeftOut() {
        Arena earlier = Arena.ofConfined();
        earlier.allocate(50 * MB);

        Profile live = Sonde.profile(LIVE.wholeJvm(), () -> {
            kept.add(new byte[(int) (300 * MB)]);
            earlier.close();
        });

        assertThat(live.total()).isBetween(0L, 30 * MB);
    }

    @Forked
    void aSmallStackBlockedSignalsAndAForkDoNoHarm() {
        Native functions = Native.load(library);

        Profile live = Sonde.profile(LIVE.wholeJvm(), () -> {
            assertThat(functions.call("on_small_stack", 8 * MB)).isZero();
            assertThat(functions.call("in_child", 8 * MB)).isEqualTo(7);
        });

        assertThat(live.focus("work_alone").total()).isEqualTo(8 * MB);
        assertThat(live.focus("in_child").total()).isZero();
    }

    @Forked
    void aTestFailsOnALeakAndNamesItsLine() {
        Profile tidy = Sonde.profile(LIVE, () -> {
            try (Arena arena = Arena.ofConfined()) {
                arena.allocate(LEAK);
            }
        });
        Profile leaky = Sonde.profile(LIVE, this::leakArena);

        assertThat(tidy).totalsAtMostBytes(5 * MB);
        assertThatThrownBy(() -> assertThat(leaky).totalsAtMostBytes(5 * MB))
                .hasMessageFindingMatch("NativeMemoryIT.leakArena.*:\\d+");
    }

    @Tag("long")
    @Forked
    void pastTheBoundOfTrackedBlocksSamplingThinsAndTheTotalHolds() {
        LongUnaryOperator leak = Native.load(library).function("leak");

        Profile live = Sonde.profile(LIVE.intervalBytes(64), () -> {
            for (int i = 0; i < 400_000; i++) {
                Work.sink = leak.applyAsLong(100);
                if (i % 200 == 0) {
                    LockSupport.parkNanos(1_000_000);
                }
            }
        });

        assertThat(live.trust().details()).contains("The interval grew");
        assertThat(live.focus("leak").total()).isCloseTo(40_000_000, withinPercentage(10));
    }

    @Tag("long")
    @Forked
    void aWindowForgetsWhatWasTakenBeforeIt() {
        try (Recorder recorder = Sonde.start(Settings.nativeMemory().window(Duration.ofSeconds(1)))) {
            leakBuffers();
            Work.burn(2000);
            leakArena();
            Profile last = recorder.snapshot();

            assertThat(under(last, "leakBuffers")).isZero();
            assertThat(under(last, "leakArena")).isCloseTo(LEAK, withinPercentage(15));
        }
    }

    @Tag("long")
    @Forked
    void asyncProfilersHooksMayComeBeforeOrAfterAndItsFileIsRead() throws IOException {
        LongUnaryOperator churn = Native.load(library).function("churn");
        AsyncProfiler peer = AsyncProfiler.getInstance();
        Path file = Scratch.folder().resolve("peer.jfr");
        Profile before;
        try (Recorder recorder = Sonde.start(LIVE)) {
            peer.execute("start,nativemem=128k,jfr,file=" + file);
            Work.burn(500);
            leakBuffers();
            before = recorder.stop();
        }
        Profile after = Sonde.profile(LIVE, () -> {
            leakArena();
            for (int i = 0; i < 1000; i++) {
                Work.sink = churn.applyAsLong(MB);
            }
        });
        peer.execute("stop");

        assertThat(under(before, "leakBuffers")).isCloseTo(LEAK, withinPercentage(10));
        assertThat(before.trust().details()).contains("overwrote Sonde's hooks");
        assertThat(after.total()).isCloseTo(LEAK, withinPercentage(10));
        assertThat(under(Profile.read(file, Metric.NATIVELIVE), "leakArena")).isCloseTo(LEAK, withinPercentage(10));
        assertThat(Profile.read(file, Metric.NATIVELIVE).total()).isLessThan(300 * MB);
        assertThat(Profile.read(file, Metric.NATIVEMEM).total()).isGreaterThan(1100 * MB);
    }
}
