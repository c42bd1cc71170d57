package dev.sonde.engine;

import dev.sonde.core.Outcome;
import dev.sonde.core.RawMethod;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.core.Way;
import dev.sonde.hotspot.Internals;
import dev.sonde.openj9.OpenJ9;
import dev.sonde.store.Flaw;
import dev.sonde.store.Frame;
import dev.sonde.store.SnippetFrames;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the sample in view into the best stack to be had: the walk's, else one that the VM gives soon after, else
 * the frames that are sure. It does so once for all recordings, only if one of them asks, and without allocating for
 * a frame that it has met before.
 */
final class Decoder {
    private final ThreadEntries entries = new ThreadEntries();
    private final FrameTable table;
    private final NativeCode nativeCode;
    private final Retaker retaker;
    private final SnippetFrames snippets = new SnippetFrames();

    private @Nullable RawSample sample;
    private long fingerprint;
    private boolean believed;
    private boolean decoded;

    private Frame[] frames = new Frame[256];
    private int count;
    private @Nullable Frame root;
    private Flaw flaw = Flaw.NONE;

    Decoder(Session session, NativeCode nativeCode, Internals internals) {
        this.retaker = new Retaker(internals);
        this.table = new FrameTable(session, nativeCode);
        this.nativeCode = nativeCode;
    }

    void learn(RawMethod method) {
        table.learn(method);
    }

    /** @param believed if not, its frames are dropped */
    void look(RawSample next, boolean believed) {
        this.believed = believed;
        sample = next;
        decoded = false;
        fingerprint = 0;
    }

    private RawSample sample() {
        return Objects.requireNonNull(sample);
    }

    /** The same for two samples only if their walks found the same. Much cheaper than {@link #decode}. */
    long fingerprint() {
        if (fingerprint == 0) {
            fingerprint = sample().hashStack()
                    + 4L * nativeCode.unloadings()
                    + (believed ? 2 : 0)
                    + (EventFrames.isPinned(sample()) ? 1 : 0);
        }
        return fingerprint;
    }

    /** The compiled method, as opposed to those inlined in it, that was running. It names no other frame, and keeps
     * the name by which its class can be found, even in jshell. */
    @Nullable
    Frame innermostCompiled() {
        for (int i = 0; i < sample().frameCount(); i++) {
            if (sample().frameKind(i) == RawSample.FrameKind.COMPILED) {
                return table.frame(sample(), i);
            }
        }
        return null;
    }

    /** Readies {@link #frames}, {@link #frameCount}, {@link #root} and {@link #flaw}. */
    void decode() {
        if (decoded) {
            return;
        }
        RawSample raw = sample();
        count = believed ? raw.frameCount() : Math.min(raw.frameCount(), raw.hasType() ? 1 : 0);
        if (frames.length <= count) {
            frames = new Frame[2 * count];
        }
        for (int i = 0; i < count; i++) {
            frames[i] = table.frame(raw, i);
        }
        count = raw.hasType() ? EventFrames.shape(raw, frames, count) : count;

        root = null;
        Outcome outcome = believed ? outcome(raw) : Outcome.BAD_FROZEN;
        if (outcome == Outcome.WHOLE) {
            flaw = flawOfWhole(raw);
        } else if (outcome == Outcome.TRUNCATED) {
            root = Frame.TRUNCATED;
            flaw = Flaw.TRUNCATED;
        } else if (outcome == Outcome.UNSTARTED || outcome == Outcome.SWITCHING || outcome == Outcome.HEAP_MOVING) {
            root = Frame.marker(outcome.text());
            flaw = outcome == Outcome.UNSTARTED ? Flaw.NONE : Flaw.SWITCHING;
        } else {
            mend(raw, outcome);
        }
        count = table.hasMetJshell() || flaw == Flaw.RETAKEN ? snippets.tidy(frames, count) : count;
        decoded = true;
    }

    private static Flaw flawOfWhole(RawSample raw) {
        if (raw.isRetaken()) {
            return raw.way() == Way.JVMTI ? Flaw.HALTED : Flaw.RETAKEN;
        }
        if (OpenJ9.IS_RUNNING && raw.source() == RawSample.Source.ALLOCATION) {
            return Flaw.SLOW_PATH;
        }
        if (raw.isInLeafCall()) {
            return Flaw.LEAF_CALL;
        }
        if (raw.lacksInlinedFrames()) {
            return Flaw.NO_INLINING;
        }
        if (raw.hasNativeGap()) {
            return Flaw.NATIVE_GAP;
        }
        return !raw.inOldCode() ? Flaw.NONE : OpenJ9.IS_RUNNING ? Flaw.COARSE : Flaw.OLD_CODE;
    }

    private Outcome outcome(RawSample raw) {
        if (raw.outcome() != Outcome.WHOLE) {
            return raw.outcome();
        }
        if (count == 0) {
            return Outcome.NO_JAVA_FRAME;
        }
        if (raw.way() != Way.ASGCT || OpenJ9.IS_RUNNING) {
            return Outcome.WHOLE;
        }
        int all = count;
        count = ThreadEntries.beforeGap(frames, count);
        if (count < all) {
            return Outcome.BAD_FROZEN;
        }
        return entries.isWhole(raw.systemId(), frames, count) ? Outcome.WHOLE : Outcome.CUT_SHORT;
    }

    private void mend(RawSample raw, Outcome failure) {
        // On OpenJ9 the core has tried already.
        boolean hopeless = OpenJ9.IS_RUNNING
                || failure == Outcome.NO_JAVA_FRAME
                || failure == Outcome.BAD_FROZEN
                || raw.threadId() == 0;
        Frame[] retaken =
                hopeless || raw.isVirtual() || raw.hasType() ? null : retaker.retake(raw.threadId(), raw.time());
        if (retaken != null) {
            frames = retaken;
            count = retaken.length;
            flaw = Flaw.RETAKEN;
        } else {
            root = Frame.marker(failure.text());
            flaw = Flaw.BROKEN;
        }
    }

    /** Innermost first. The array is used again for the next sample. */
    Frame[] frames() {
        return frames;
    }

    int frameCount() {
        return count;
    }

    /** The frame that says why the stack ends early, or null if it is whole. */
    @Nullable
    Frame root() {
        return root;
    }

    /** Whether it is a wait for a monitor that belongs in no profile. */
    boolean isIdleWait() {
        return sample().source() == RawSample.Source.LOCK && EventFrames.isIdleWait(frames, count);
    }

    Flaw flaw() {
        return flaw;
    }
}
