package dev.sonde.source;

import dev.sonde.core.RawMethod;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import dev.sonde.decode.SampleDecoder;
import dev.sonde.decode.SampleOwners;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.store.SampleCollector;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.Vm;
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

    private final JdkInternals internals;
    private final SampleDecoder decoder;
    private final SampleOwners owners;
    private final List<SampleCollector> collectors;
    private final Map<Frame, Long> heat = new HashMap<>();
    private @Nullable RecompilerThread thread;
    private long windowEnd = System.nanoTime();
    private long nextTurn = System.nanoTime();
    private final AtomicLong asked = new AtomicLong();

    Recompiler(JdkInternals internals, SampleDecoder decoder, SampleOwners owners, List<SampleCollector> collectors) {
        this.internals = internals;
        this.decoder = decoder;
        this.owners = owners;
        this.collectors = collectors;
    }

    boolean isWanted() {
        for (SampleCollector collector : collectors) {
            if (collector.config().recompiles() && Vm.running().flawOfCoarseCode() == Flaw.OLD_CODE) {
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
    public void sample(SampleView sample) {
        for (int i = 0;
                sample.inOldCode() && sample.source() == SampleView.Source.CLOCK && i < collectors.size();
                i++) {
            if (collectors.get(i).config().recompiles()
                    && collectors.get(i).scope().covers(sample, owners.of(sample))) {
                decoder.look(sample, true);
                Frame compiled = decoder.innermostCompiled();
                if (compiled != null) {
                    long weight =
                            sample.isRequested() ? collectors.get(i).config().interval() : sample.weight();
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
