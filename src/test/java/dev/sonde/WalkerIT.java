package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static dev.sonde.testing.Samples.holds;
import static dev.sonde.testing.Samples.javaFrames;
import static dev.sonde.testing.Samples.names;
import static dev.sonde.testing.Samples.share;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.sample.CallFrame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Sample;
import dev.sonde.sample.Sample.Accuracy;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Native;
import dev.sonde.testing.Programs;
import dev.sonde.testing.Work;
import java.lang.StackWalker.Option;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import workloads.Inlined;
import workloads.Stubs;

/** Both exact ways of walking, against the VM's own account, against each other, and against stacks that prove themselves. */
class WalkerIT {
    private static final String INFORMED = "-XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints";
    private static final String CHURN_APART = "-XX:CompileCommand=quiet -XX:CompileCommand=dontinline,*Work::churn";
    private static final Settings ASGCT = Settings.parse("cpu:200us,engine=asgct");
    private static final StackWalker ALL_FRAMES =
            StackWalker.getInstance(Set.of(Option.SHOW_HIDDEN_FRAMES, Option.RETAIN_CLASS_REFERENCE));

    private static List<String> known = List.of();

    private static int descend(int depth, boolean look) {
        if (depth % 3 == 1) {
            return descend(depth - 1, look) + 1;
        }
        return depth == 0 ? bottom(look) : descend(depth - 1, look) + 2;
    }

    private static int bottom(boolean look) {
        if (look) {
            known = ALL_FRAMES.walk(frames -> frames.skip(1)
                    .map(frame -> frame.getMethodName() + frame.getDescriptor() + Math.max(-1, frame.getLineNumber()))
                    .toList());
        }
        Work.churn();
        return 0;
    }

    private static void dive() {
        long end = Work.cpuNanos() + 400_000_000;
        for (boolean look = true; Work.cpuNanos() < end; look = false) {
            descend(20, look);
        }
    }

    /** The work stays a method of its own, so that every compared frame stands at a call, where the JIT's records are exact. */
    @Forked({CHURN_APART, "-Xint", CHURN_APART + " -XX:TieredStopAtLevel=1"})
    void bothWaysGiveTheMethodsAndLinesThatStackWalkerGives() {
        for (Settings settings : List.of(FAST, ASGCT)) {
            List<List<String>> seen = Sonde.profile(settings, WalkerIT::dive)
                    .filter(sample -> holds(sample, "churn") && sample.accuracy() == Accuracy.EXACT)
                    .samples()
                    .map(sample -> javaFrames(sample).stream()
                            .dropWhile(frame -> !frame.methodName().equals("descend"))
                            .map(frame -> frame.methodName() + frame.descriptor() + frame.line())
                            .toList())
                    .toList();

            assertThat(seen).hasSizeGreaterThan(50).containsOnly(known);
        }
    }

    @Tag("long")
    @Forked
    void bothWaysAgreeOnARealProgramWhereverAsyncGetCallTraceGetsThrough() throws Exception {
        Profile own;
        Profile theirs;
        try (Recorder walker = Sonde.start(FAST.thisTask());
                Recorder asgct = Sonde.start(ASGCT.thisTask())) {
            Programs.compile(2);
            theirs = asgct.stop();
            own = walker.stop();
        }
        Map<Instant, Sample> byTime = own.samples().collect(toMap(Sample::time, sample -> sample));
        Profile compared = theirs.filter(sample ->
                sample.accuracy() == Accuracy.EXACT && holds(sample, "compile") && byTime.containsKey(sample.time()));

        assertThat(compared.trust().samples()).isGreaterThan(200);
        // In the innermost frame they may differ: each picks another neighbour of the interrupted instruction.
        assertThat(share(compared, sample -> endAlike(sample, byTime.get(sample.time()))))
                .isGreaterThan(0.99);
        assertThat(own.share("Programs.compile")).isGreaterThan(0.99);
    }

    private static boolean endAlike(Sample theirs, Sample own) {
        List<CallFrame> callers = javaFrames(own).stream()
                .dropWhile(frame -> frame.kind() == Kind.INLINED)
                .skip(1)
                .toList()
                .reversed();
        List<CallFrame> others = javaFrames(theirs).reversed();
        for (int i = 0; i < callers.size(); i++) {
            boolean last = i == callers.size() - 1;
            if (i >= others.size()
                    || !callers.get(i).name().equals(others.get(i).name())
                    || (!last && callers.get(i).line() != others.get(i).line())) {
                return false;
            }
        }
        return true;
    }

    @Forked
    void noFrameIsSkippedOrInvented() {
        Programs.assertRelayIsInOrder(Sonde.profile(FAST, () -> Programs.relay(1000)));
    }

    @Tag("long")
    @Forked({
        "-Xint",
        "-XX:TieredStopAtLevel=1",
        "-XX:-Inline -XX:+UseZGC -Xmx128m",
        "-XX:-Inline -XX:CompileCommand=quiet -XX:CompileCommand=exclude,workloads.Relay::fourth"
    })
    void noFrameIsSkippedOrInventedInProloguesAdaptersBarriersOrExceptions() {
        noFrameIsSkippedOrInvented();
    }

    @Forked
    void samplesInStubsAndIntrinsicsStandUnderTheirCallers() {
        Stubs.main(new String[] {"0"}); // or loading the class would be in the profile, outside main
        Profile profile = Sonde.profile(FAST, () -> Stubs.main(new String[] {"1.5"}));

        assertThat(profile.share("Stubs.main")).isGreaterThan(0.995);
        assertThat(profile.selfShare("Stubs.main")).isLessThan(0.01);
        assertThat(share(profile, sample -> sample.frames().getFirst().kind() == Kind.STUB))
                .isGreaterThan(0.1);
        assertThat(profile.filter(sample -> holds(sample, "sides")).share("Stubs.dispatch"))
                .isEqualTo(1);
    }

    @Forked(INFORMED)
    void anInlinedMethodGetsItsOwnTimeKindAndLine() {
        Inlined.spin(0.5);

        Profile profile = Sonde.profile(FAST, () -> Inlined.spin(1));

        assertThat(profile.share("Inlined.divide")).isGreaterThan(0.97);
        assertThat(share(
                        profile,
                        sample -> sample.frames().stream()
                                .anyMatch(frame -> frame.name().equals("workloads.Inlined.divide")
                                        && frame.kind() == Kind.INLINED
                                        && frame.line() > 0
                                        && frame.descriptor().equals("(D)D"))))
                .isGreaterThan(0.9);
    }

    private static final class SlowToInitialise {
        static {
            Work.burn(200);
        }

        static void touch() {}
    }

    @Forked
    void aStackGoesOnWhereTheVmCallsBackIntoJava() {
        Profile profile = Sonde.profile(FAST, SlowToInitialise::touch).filter(sample -> holds(sample, "burn"));

        assertThat(profile.share("SlowToInitialise.<clinit>")).isEqualTo(1);
        assertThat(profile.share("Forking.main")).isGreaterThan(0.99);
    }

    @Forked
    void aDeepStackKeepsItsInnermostFramesUnderTruncated() {
        Profile profile = Sonde.profile(FAST, () -> Work.repeat(300, () -> descend(3000, false)));
        Profile shallow = Sonde.profile(FAST.depth(3), WalkerIT::dive);

        assertThat(profile.samples().filter(sample -> holds(sample, "churn")))
                .isNotEmpty()
                .allSatisfy(sample -> {
                    assertThat(sample.frames()).hasSize(2049);
                    assertThat(sample.frames().getLast().name()).isEqualTo("[truncated]");
                    assertThat(sample.accuracy()).isEqualTo(Accuracy.PARTIAL);
                });
        assertThat(shallow.samples().map(sample -> names(sample.frames())))
                .contains(List.of(
                        "dev.sonde.testing.Work.churn",
                        "dev.sonde.WalkerIT.bottom",
                        "dev.sonde.WalkerIT.descend",
                        "[truncated]"));
        assertThat(shallow.trust().details()).contains("raise the setting 'depth'");
    }

    @Forked
    void garbageInTheRegistersEndsOneWalkAndNotTheProcess() {
        // Spins with a frame pointer into memory that cannot be read, and with no unwind table to say better.
        Native library = Native.of("""
                #include <sys/mman.h>
                long spin(long rounds) {
                    char *stack = __builtin_frame_address(0);
                    char *hole = (char *)(((long)stack - 40000) & -4096L);
                    mprotect(hole, 4096, PROT_NONE);
                    __asm__ volatile("push %%rbp; mov %%rsp, %%r11; mov %1, %%rbp; lea -16384(%1), %%rsp\\n"
                                     "1: dec %0; jnz 1b; mov %%r11, %%rsp; pop %%rbp"
                                     : "+r"(rounds) : "r"(hole) : "r11", "memory", "cc");
                    return mprotect(hole, 4096, PROT_READ | PROT_WRITE);
                }
                """, "-fno-asynchronous-unwind-tables", "-mno-red-zone");
        var spin = library.function("spin");

        Profile profile = Sonde.profile(FAST, () -> Work.repeat(300, () -> Work.sink = spin.applyAsLong(5_000_000)));

        assertThat(profile.share("Work.repeat")).isGreaterThan(0.95);
    }
}
