package dev.sonde.engine;

import dev.sonde.core.RawMethod;
import dev.sonde.core.RawSample;
import dev.sonde.core.Session;
import dev.sonde.hotspot.Internals;
import dev.sonde.openj9.OpenJ9;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.store.Frame;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Picks the methods whose code, compiled before Sonde started, is hot enough to be worth compiling again. It spaces
 * them out, since each runs slowly until the JIT is done with it. It previews the ring, so that it need not wait
 * for native frames to be named.
 */
final class Recompiler implements Session.Reader {
    /** A method is hot when it takes this much CPU time within a {@link #WINDOW_NANOS}, in more than one sample. */
    private static final long HOT_NANOS = 10_000_000;

    private static final long WINDOW_NANOS = 1_000_000_000;
    private static final long SPACING_NANOS = 50_000_000;

    private final Internals internals;
    private final Decoder decoder;
    private final Owners owners;
    private final List<Recording> recordings;
    private final Map<Frame, Long> heat = new HashMap<>();
    private @Nullable RecompilerThread thread;
    private long windowEnd = System.nanoTime();
    private long nextTurn = System.nanoTime();
    private final AtomicLong asked = new AtomicLong();

    Recompiler(Internals internals, Decoder decoder, Owners owners, List<Recording> recordings) {
        this.internals = internals;
        this.decoder = decoder;
        this.owners = owners;
        this.recordings = recordings;
    }

    boolean isWanted() {
        for (Recording recording : recordings) {
            if (recording.request().recompiles() && !OpenJ9.IS_RUNNING) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void method(RawMethod method) {
        decoder.learn(method);
    }

    @Override
    public void sample(RawSample sample) {
        for (int i = 0; sample.inOldCode() && i < recordings.size(); i++) {
            if (recordings.get(i).request().recompiles() && recordings.get(i).covers(sample, owners.of(sample))) {
                decoder.look(sample, true);
                Frame compiled = decoder.innermostCompiled();
                if (compiled != null) {
                    long weight = sample.isRequested() ? recordings.get(i).request().interval() : sample.weight();
 warm(compiled.at(Frame.NO_LINE, Kind.COMPILED), weight, sample.threadId());
                }
                return;
            }
        }
    }

    private void warm(Frame method, long weight, long threadId) {
        long now = System.nanoTime();
        if (now - windowEnd > 0) {
            heat.clear();
            windowEnd = now + WINDOW_NANOS;
        }
        long before = heat.getOrDefault(method, 0L);
        heat.put(method, before + weight);
        if (before > 0
                && before + weight >= HOT_NANOS
                && now - nextTurn >= 0
                && (thread == null || !thread.isAlive())) {
            // Samples from before the discarding are still to come, and must not make it hot again.
            heat.put(method, Long.MIN_VALUE);
            nextTurn = now + SPACING_NANOS;
            thread = new RecompilerThread(internals, method, threadId);
            thread.start();
            asked.incrementAndGet();
        }
    }

    /** How many methods the JIT has been asked to compile again. */
    long asked() {
        return asked.get();
    }
}
