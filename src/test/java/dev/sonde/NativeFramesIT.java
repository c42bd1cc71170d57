package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static dev.sonde.testing.Samples.holds;
import static dev.sonde.testing.Samples.names;
import static dev.sonde.testing.Samples.share;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.sample.CallFrame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Sample;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Native;
import dev.sonde.testing.Programs;
import dev.sonde.testing.Work;
import java.io.FileInputStream;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;
import workloads.Deflate;
import workloads.Stubs;

class NativeFramesIT {
    private static final String CHAIN = """
            #define FUNCTION __attribute__((noipa)) long
            static FUNCTION INNER(long rounds) { for (volatile long i = 0; i < rounds; i++); return rounds; }
            static FUNCTION middle(long rounds) { volatile char room[300]; room[0] = 1; return INNER(rounds) + room[0]; }
            FUNCTION outer(long rounds) { return middle(rounds) + 1; }
            static FUNCTION relay(long (*callback)(long)) { return callback(0) + 1; }
            FUNCTION call_back(long callback) { return relay((long (*)(long))callback) + 1; }
            """;

    private static Path chain(String innerName, String... moreFlags) {
        String[] flags = {"-fomit-frame-pointer", "-DINNER=" + innerName, moreFlags.length > 0 ? moreFlags[0] : "-g0"};
        return Native.compile(CHAIN, flags);
    }

    private static Profile profile(Runnable step) {
        return Sonde.profile(FAST, () -> Work.repeat(300, step));
    }

    private static boolean isPartial(Sample sample) {
        return sample.accuracy() == Sample.Accuracy.PARTIAL;
    }

    private static boolean calls(Sample sample, String... innermostFirst) {
        return Collections.indexOfSubList(names(sample.frames()), List.of(innermostFirst)) >= 0;
    }

    private static Runnable spinning(Native library) {
        LongUnaryOperator outer = library.function("outer");
        return () -> Work.sink = outer.applyAsLong(1_000_000);
    }

    @Forked
    void aLibraryWithoutFramePointersThatIsLoadedLaterShowsItsFramesUnderItsJavaCaller() {
        Sonde.profile(() -> Work.burn(50));

        Profile profile = profile(spinning(Native.load(chain("inner"))));

        assertThat(share(profile, sample -> calls(sample, "inner", "middle", "outer") && holds(sample, "repeat")))
                .isGreaterThan(0.9);
    }

    @Forked
    void aLibraryThatIsLoadedDuringARecordingHasWholeStacksFromItsFirstSample() {
        Path file = chain("inner");
        Profile profile = Sonde.profile(FAST, () -> Work.repeat(50, spinning(Native.load(file))));

        assertThat(profile.samples().filter(sample -> calls(sample, "inner")))
                .hasSizeGreaterThan(10)
                .allMatch(sample -> calls(sample, "inner", "middle", "outer") && !isPartial(sample));
    }

    @Forked
    void aLibraryThatIsUnloadedDuringARecordingKeepsItsNames() {
        Path file = chain("inner");
        Profile profile = Sonde.profile(FAST, () -> {
            try (Arena arena = Arena.ofConfined()) {
                Work.repeat(400, spinning(new Native(file, SymbolLookup.libraryLookup(file, arena))));
            }
            Work.burn(300);
        });

        assertThat(profile.selfShare("inner")).isGreaterThan(0.4);
    }

    @Tag("long")
    @Forked
    void aStrippedLibraryGivesItsNameAndAnOffset() {
        Profile profile = profile(spinning(Native.load(chain("inner", "-s"))));

        assertThat(share(profile, sample -> sample.frames().getFirst().name().matches("libtest\\.so\\+0x\\p{XDigit}+")))
                .isGreaterThan(0.9);
        assertThat(profile.share("outer")).isGreaterThan(0.9);
    }

    @Tag("long")
    @Forked
    void aLibraryThatTakesThePlaceOfAnUnloadedOneGetsItsOwnNames() {
        for (String name : List.of("alpha", "omega")) {
            Path file = chain(name);
            try (Arena arena = Arena.ofConfined()) {
                Profile profile = profile(spinning(new Native(file, SymbolLookup.libraryLookup(file, arena))));

                assertThat(profile.selfShare(name)).isGreaterThan(0.9);
            }
        }
    }

    static long upcalled(long unused) {
        for (int i = 0; i < 20; i++) {
            Work.churn();
        }
        return unused;
    }

    @Forked
    void anUpcallStandsOnItsNativeCallersAndThoseOnTheirJavaCallers() throws ReflectiveOperationException {
        long callback = Linker.nativeLinker()
                .upcallStub(
                        MethodHandles.lookup().findStatic(getClass(), "upcalled", Native.SHAPE.toMethodType()),
                        Native.SHAPE,
                        Arena.global())
                .address();
        LongUnaryOperator callBack = Native.load(chain("inner")).function("call_back");

        Profile profile = profile(() -> Work.sink = callBack.applyAsLong(callback));

        assertThat(profile.share("upcalled")).isGreaterThan(0.9);
        assertThat(profile.samples().filter(sample -> holds(sample, "churn")))
                .allSatisfy(sample -> assertThat(sample.frames().stream().map(CallFrame::methodName))
                        .containsSubsequence("upcalled", "relay", "call_back", "repeat", "main"));
    }

    @Forked
    void aJniCalleeShowsZlibUnderDeflater() {
        // Its class makes the input when it is first used.
        Deflate.once();

        Profile profile = profile(Deflate::once);

        assertThat(share(profile, sample -> holds(sample, "deflate") && Deflate.showsZlib(names(sample.frames()))))
                .isGreaterThan(0.95);
    }

    @Forked
    void theClockIsReadInTheVdsoAndIntrinsicsGoByTheirOwnNames() {
        Profile profile = profile(() -> Stubs.main(new String[] {"0.01"}));

        assertThat(profile.filter(sample -> holds(sample, "clock")).share("*clock_gettime"))
                .isGreaterThan(0.5);
        assertThat(profile.filter(sample -> holds(sample, "checksum")).selfShare("updateBytesCRC32"))
                .isGreaterThan(0.5);
    }

    @Tag("long")
    @Forked
    void compilerAndCollectorThreadsReachTheirEntryUnderDemangledNames() throws Exception {

        Profile profile = Sonde.profile(FAST.wholeJvm(), () -> {
            Programs.compile(1);
            System.gc();
        });

        Profile compilers = profile.filter(sample -> sample.threadName().contains("CompilerThread"));
        assertThat(share(compilers, sample -> !isPartial(sample) && holds(sample, "Thread::call_run")))
                .isGreaterThan(0.98);
        assertThat(compilers.share("CompileBroker::compiler_thread_loop")).isGreaterThan(0.95);
        assertThat(profile.filter(sample -> sample.threadName().matches("GC Thread.*|VM Thread"))
                        .share("Thread::call_run"))
                .isGreaterThan(0.9);
    }

    @Forked
    void kernelFramesStandOnTheirSystemCallWherePerfAllows() throws Exception {
        byte[] bytes = new byte[1 << 13];
        Profile profile;
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            profile = Sonde.profile(FAST, () -> {
                for (long end = Work.cpuNanos() + 400_000_000; Work.cpuNanos() < end; ) {
                    Work.sink = random.read(bytes);
                }
            });
        }
        assumeTrue(profile.trust().details().contains("by perf_event_open."), "perf may not sample the kernel here");

        Profile kernel = profile.filter(sample -> sample.frames().getFirst().kind() == Kind.KERNEL);
        assertThat(kernel.total()).isGreaterThan(profile.total() / 2);
        assertThat(kernel.share("FileInputStream.read")).isGreaterThan(0.8);
    }
}
