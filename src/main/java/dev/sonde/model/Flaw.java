package dev.sonde.model;

import static dev.sonde.sample.Sample.Accuracy.BIASED;
import static dev.sonde.sample.Sample.Accuracy.EXACT;
import static dev.sonde.sample.Sample.Accuracy.PARTIAL;

import dev.sonde.sample.Sample.Accuracy;

/** What is wrong with a sample that was kept, and what a user can do about it. Saved files hold these names. */
public enum Flaw {
    NONE(EXACT, "", ""),
    OLD_CODE(
            EXACT,
            "ran in code that was compiled before Sonde started, where time may go to the wrong inlined method",
            "the setting 'recompile' has the hot part compiled again, and starting the JVM with"
                    + " -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints avoids it"),
    BOXING(
            EXACT,
            "stand at a call that boxes a number, where the JIT also puts the time of loops that it has inlined near by",
            "start the JVM with -XX:-EliminateAutoBox to see whose it is"),
    COARSE(
            EXACT,
            "came from OpenJ9, which cannot tell an inlined method that makes no call from the one around it",
            "keep a suspect apart with -Xjit:dontInline={*.name*}"),
    TRUNCATED(PARTIAL, "went deeper than the limit, which shows as [truncated]", "raise the setting 'depth'"),
    FOLDED(
            PARTIAL,
            "did not fit the bound on stacks, which shows as [too many stacks]",
            "record for a shorter time, at a longer interval or with a larger heap"),
    NATIVE_GAP(
            PARTIAL,
            "got all Java frames, but [unknown native frames] among the native ones",
            "build the library with unwind tables, and link it with --eh-frame-hdr"),
    NO_INLINING(
            PARTIAL,
            "lack the methods that were inlined, which Sonde cannot read on this VM",
            "use a newer Sonde, or start the JVM with -XX:-Inline"),
    SWITCHING(
            PARTIAL,
            "fell while a virtual thread's frames were being frozen, thawed or moved, and got only the others",
            "none is needed; many of them show a program that spends its time switching threads"),
    UNSEEN(
            PARTIAL,
            "found a thread running that stopped before it gave its stack, which shows as [running]",
            "none is needed; many of them show threads that run only for microseconds at a time"),
    LATE(
            BIASED,
            "came late, after the thread had moved on, because Sonde's own thread was held up",
            "leave a processor free, or use a longer interval"),
    SPLICED(
            BIASED,
            "fell in a collection, and got a virtual thread's frozen frames just after it",
            "none is needed; the frames that were on its carrier are exact"),
    LEAF_CALL(
            BIASED,
            "fell in an array copy or another of the VM's routines, where the inlined method that called it is a guess",
            "keep a suspect apart with -XX:CompileCommand=dontinline,Class::method"),
    SLOW_PATH(
            BIASED,
            "came from OpenJ9, which reports the next object that it allocates out of line and not the one that was due, so that large and rare objects get too much",
            "trust the total only, or profile allocations on HotSpot"),
    COOPERATIVE(
            BIASED,
            "came from the portable sampler, which waits for a thread to stop and gets only Java frames",
            "Sonde's own walker is exact; the note on the engine says what keeps it out"),
    FLIGHT_RECORDER(
            BIASED,
            "came from Flight Recorder, which gets only Java frames, and gives the time in the VM's stubs to other"
                    + " samples",
            "Sonde's own walker is exact; the note on the engine says what keeps it out"),
    UNREACHED(
            PARTIAL,
            "fell on a running virtual thread that Flight Recorder missed, which shows as [virtual thread]",
            "record cpu for longer, with the module jdk.jfr; or run where Sonde's own walker serves"),
    UNSAMPLED(
            PARTIAL,
            "stood for bytes that were counted, but too few for Flight Recorder to sample, which shows as [not sampled]",
            "repeat the work with profileFor, to learn what allocates them"),
    OLD_OBJECT(
            BIASED,
            "came from Flight Recorder, which follows at most 256 objects, and keeps early ones rather than late ones",
            "take it as a list of suspects; Sonde's own walker gives their true shares"),
    HALTED(
            BIASED,
            "came just after the signal, where the thread could next stop",
            "AsyncGetCallTrace is exact; the note on the engine says what keeps it out"),
    RETAKEN(BIASED, "could not be walked, and got the stack at the thread's next safepoint", Fixes.WALK),
    BROKEN(PARTIAL, "could not be walked to the end, and got a frame that names the reason", Fixes.WALK);

    private final Accuracy accuracy;
    private final String reason;
    private final String fix;

    Flaw(Accuracy accuracy, String reason, String fix) {
        this.accuracy = accuracy;
        this.reason = reason;
        this.fix = fix;
    }

    public Accuracy accuracy() {
        return accuracy;
    }

    /** Completes a sentence that begins with one sample or several, so it is in the past tense. */
    String reason() {
        return reason;
    }

    String fix() {
        return fix;
    }

    private static final class Fixes {
        static final String WALK =
                "OpenJ9 can walk only compiled code and native methods at once; on HotSpot, if they are over 1%, leave out the setting 'engine', or see the note on the engine";
    }
}
