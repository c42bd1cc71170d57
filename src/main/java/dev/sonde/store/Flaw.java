package dev.sonde.store;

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
    COARSE(
            EXACT,
            "were walked by OpenJ9, which cannot tell an inlined method that makes no call from the one around it",
            "keep a suspect apart with -Xjit:dontInline={*.name*}"),
    TRUNCATED(PARTIAL, "were deeper than the limit, and stand under [truncated]", "raise the setting 'depth'"),
    FOLDED(
            PARTIAL,
            "did not fit the bound on stacks, and end in [too many stacks]",
            "record for a shorter time, at a longer interval or with a larger heap"),
    NATIVE_GAP(
            PARTIAL,
            "have all their Java frames, but [unknown native frames] among the native ones",
            "a few are normal just after a library is loaded; otherwise build it with unwind tables"),
    SWITCHING(
            PARTIAL,
            "fell while a virtual thread's frames were being frozen, thawed or moved, and have only the others",
            "none is needed; many of them show a program that spends its time switching threads"),
    UNSEEN(
            PARTIAL,
            "found a thread running that its CPU clock never met, and stand under [running]",
            "use a shorter interval"),
    COOPERATIVE(
            BIASED,
            "were taken by the portable sampler, where their thread could stop, and have only Java frames",
            "Sonde's own walker is exact; the note on the engine says what keeps it out"),
    UNREACHED(
            PARTIAL,
            "fell on running virtual threads whose frames Flight Recorder did not give, and stand under [virtual thread]",
            "record cpu for longer, with the module jdk.jfr; or run where Sonde's own walker serves"),
    HALTED(
            BIASED,
            "were taken just after their signal, where their thread could next stop",
            "AsyncGetCallTrace is exact; the note on the engine says what keeps it out"),
    RETAKEN(BIASED, "could not be walked, and were taken again at the thread's next safepoint", Cures.WALK),
    BROKEN(PARTIAL, "could not be walked to the end, and stand under a frame that names the reason", Cures.WALK);

    private final Accuracy accuracy;
    private final String reason;
    private final String cure;

    Flaw(Accuracy accuracy, String reason, String cure) {
        this.accuracy = accuracy;
        this.reason = reason;
        this.cure = cure;
    }

    public Accuracy accuracy() {
        return accuracy;
    }

    /** Completes a sentence that begins with a number of samples. */
    String reason() {
        return reason;
    }

    String cure() {
        return cure;
    }

    private static final class Cures {
        static final String WALK = "a few are normal; if there are many, use the default engine on HotSpot 22 to 25";
    }
}
