package dev.sonde.engine;

import dev.sonde.core.Core;
import dev.sonde.core.Outcome;
import dev.sonde.core.RawMethod;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.store.Flaw;
import dev.sonde.store.Frame;
import dev.sonde.store.Origin;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the sample in view into frames and an origin: once for all recordings, only if one of them wants it, and
 * without allocating for a frame or thread that it has met before.
 */
final class Decoder {
    private static final int REMEMBERED_THREADS = 1024;

    private final FrameTable table;
    private final Map<Outcome, Frame> failures = new EnumMap<>(Outcome.class);
    private final @Nullable Origin[] origins = new Origin[REMEMBERED_THREADS];
    private final long[] names = new long[REMEMBERED_THREADS];

    private Frame[] frames = new Frame[256];
    private int count;
    private @Nullable RawSample sample;
    private boolean decoded;
    private long fingerprint;

    Decoder(Session session) {
        table = new FrameTable(session);
    }

    void learn(RawMethod method) {
        table.learn(method);
    }

    void look(RawSample next) {
        sample = next;
        decoded = false;
        fingerprint = 0;
    }

    /** The same for two samples only if their frames, root and flaw are. Much cheaper than decoding those. */
    long fingerprint() {
        if (fingerprint == 0) {
            fingerprint = sample().hashStack();
        }
        return fingerprint;
    }

    private RawSample sample() {
        return Objects.requireNonNull(sample);
    }

    /** Innermost first. The array is used again for the next sample. */
    Frame[] frames() {
        decode();
        return frames;
    }

    int frameCount() {
        decode();
        return count;
    }

    private void decode() {
        if (decoded) {
            return;
        }
        RawSample raw = sample();
        int rawCount = raw.frameCount();
        if (frames.length < rawCount) {
            frames = new Frame[Math.min(2 * rawCount, Core.MAX_DEPTH)];
        }
        count = 0;
        for (int i = 0; i < rawCount; i++) {
            frames[count++] = table.frame(raw, i);
        }
        decoded = true;
    }

    /** The frame that says why the stack ends early, or null if it is whole. */
    @Nullable
    Frame root() {
        Outcome outcome = sample().outcome();
        if (outcome == Outcome.WHOLE && frameCount() > 0) {
            return null;
        }
        Outcome failure = outcome == Outcome.WHOLE ? Outcome.NO_JAVA_FRAME : outcome;
        return failures.computeIfAbsent(failure, _ -> Frame.marker(failure.text()));
    }

    Flaw flaw() {
        return switch (sample().outcome()) {
            case WHOLE -> frameCount() == 0 ? Flaw.BROKEN : sample().inOldCode() ? Flaw.OLD_CODE : Flaw.NONE;
            case TRUNCATED -> Flaw.TRUNCATED;
            default -> Flaw.BROKEN;
        };
    }

    Origin origin() {
        RawSample raw = sample();
        long id = raw.threadId() != 0 ? raw.threadId() : -raw.systemId();
        int slot = (int) (id & (REMEMBERED_THREADS - 1));
        Origin origin = origins[slot];
        long name = raw.hashThreadName();
        if (origin == null || origin.threadId() != id || !(raw.lacksJavaName() || name == names[slot])) {
            origin = new Origin(id, raw.threadName(), Thread.State.RUNNABLE, Map.of());
            names[slot] = name;
            origins[slot] = origin;
        }
        return origin;
    }
}
