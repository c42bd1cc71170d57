package dev.sonde.decode;

import dev.sonde.core.EngineKind;
import dev.sonde.core.RawMethod;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.core.WalkResult;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.SnippetFrames;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.Vm;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the sample in view into the best stack to be had: the walk's, else one that the VM gives soon after, else
 * the frames that are sure. It does so once for all recordings, only if one of them asks, and without allocating for
 * a frame that it has met before.
 */
public final class SampleDecoder {
    private final StackRootCheck entries = new StackRootCheck();
    private final FrameTable table;
    private final NativeSymbolizer nativeCode;
    private final SafepointFallback retaker;
    private final SnippetFrames snippets = new SnippetFrames();

    private @Nullable SampleView sample;
    private long fingerprint;
    private boolean believed;
    private boolean decoded;

    private Frame[] frames = new Frame[256];
    private int count;
    private @Nullable Frame root;
    private Flaw flaw = Flaw.NONE;

    public SampleDecoder(Session session, NativeSymbolizer nativeCode, JdkInternals internals) {
        this.retaker = new SafepointFallback(internals);
        this.table = new FrameTable(session, nativeCode);
        this.nativeCode = nativeCode;
    }

    public void learn(RawMethod method) {
        table.learn(method);
    }

    /** Moves on to a sample. If it is not believed, its frames are dropped. */
    public void look(SampleView next, boolean believed) {
        this.believed = believed;
        sample = next;
        decoded = false;
        fingerprint = 0;
    }

    private SampleView sample() {
        return Objects.requireNonNull(sample);
    }

    /** The same for two samples only if their walks found the same. Much cheaper than {@link #decode}. */
    public long fingerprint() {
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
    public Frame innermostCompiled() {
        for (int i = 0; i < sample().frameCount(); i++) {
            if (sample().frameKind(i) == SampleView.FrameKind.COMPILED) {
                return table.frame(sample(), i);
            }
        }
        return null;
    }

    /** Readies {@link #frames}, {@link #frameCount}, {@link #root} and {@link #flaw}. */
    public void decode() {
        if (decoded) {
            return;
        }
        SampleView raw = sample();
        count = believed ? raw.frameCount() : Math.min(raw.frameCount(), raw.hasType() ? 1 : 0);
        if (frames.length <= count) {
            frames = new Frame[2 * count];
        }
        for (int i = 0; i < count; i++) {
            frames[i] = table.frame(raw, i);
        }
        count = raw.hasType() ? EventFrames.shape(raw, frames, count) : count;

        root = null;
        WalkResult outcome = believed ? outcome(raw) : WalkResult.BAD_FROZEN;
        if (outcome == WalkResult.WHOLE) {
            flaw = flawOfWhole(raw);
        } else if (outcome == WalkResult.TRUNCATED) {
            root = Frame.TRUNCATED;
            flaw = Flaw.TRUNCATED;
        } else if (outcome == WalkResult.UNSTARTED
                || outcome == WalkResult.SWITCHING
                || outcome == WalkResult.HEAP_MOVING) {
            root = Frame.marker(outcome.text());
            flaw = outcome == WalkResult.UNSTARTED ? Flaw.NONE : Flaw.SWITCHING;
        } else {
            recover(raw, outcome);
        }
        count = table.hasMetJshell() || flaw == Flaw.RETAKEN ? snippets.tidy(frames, count) : count;
        decoded = true;
    }

    private static Flaw flawOfWhole(SampleView raw) {
        if (raw.isRetaken()) {
            return raw.engineKind() == EngineKind.JVMTI ? Flaw.HALTED : Flaw.RETAKEN;
        }
        if (raw.source() == SampleView.Source.ALLOCATION && !Vm.running().samplesAllocationsAtRandom()) {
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
        if (raw.isAtBoxing()) {
            return Flaw.BOXING;
        }
        return raw.inOldCode() ? Vm.running().flawOfCoarseCode() : Flaw.NONE;
    }

    private WalkResult outcome(SampleView raw) {
        if (raw.outcome() != WalkResult.WHOLE) {
            return raw.outcome();
        }
        if (count == 0) {
            return WalkResult.NO_JAVA_FRAME;
        }
        if (raw.source() != SampleView.Source.CLOCK || !Vm.running().writesMethodIds(raw.engineKind())) {
            return WalkResult.WHOLE;
        }
        int all = count;
        count = StackRootCheck.beforeGap(frames, count);
        if (count < all) {
            return WalkResult.BAD_FROZEN;
        }
        return entries.isWhole(raw.systemId(), frames, count) ? WalkResult.WHOLE : WalkResult.CUT_SHORT;
    }

    private void recover(SampleView raw, WalkResult failure) {
        boolean hopeless = Vm.running().retakesInCore()
                || failure == WalkResult.NO_JAVA_FRAME
                || failure == WalkResult.BAD_FROZEN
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
    public Frame[] frames() {
        return frames;
    }

    public int frameCount() {
        return count;
    }

    /** The frame that says why the stack ends early, or null if it is whole. */
    @Nullable
    public Frame root() {
        return root;
    }

    /** Whether it is a wait for a monitor that belongs in no profile. */
    public boolean isIdleWait() {
        return sample().source() == SampleView.Source.LOCK
                && !sample().isOfOwner()
                && EventFrames.isIdleWait(frames, count);
    }

    public Flaw flaw() {
        return flaw;
    }
}
