package dev.sonde.engine;

import dev.sonde.core.Outcome;
import dev.sonde.core.RawSample;
import dev.sonde.engine.SampleSink.Judged;
import dev.sonde.store.Flaw;
import dev.sonde.store.Origin;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stores wall time. An observation of a running thread has no stack: its time goes to that thread's next CPU sample,
 * or failing that to its last. No signal is sent for it, so none can find the thread in a system call.
 */
final class RunningTime {
    private static final int MOST_THREADS = 4096;

    private static final class Debt {
        long weight;
        long time;
        Origin origin;

        @Nullable
        Judged stack;

        Debt(Origin origin) {
            this.origin = origin;
        }
    }

    private final SampleSink sink;
    private final Map<Long, Debt> debts = new LinkedHashMap<>(16, 0.75f, true);

    RunningTime(SampleSink sink) {
        this.sink = sink;
    }

    void offer(RawSample sample, Origin origin, Decoder decoder, long pace) {
        if (sample.source() == RawSample.Source.CLOCK) {
            Debt debt = debtOf(sample, origin);
            debt.stack = sink.stackOf(decoder);
            debt.origin = origin;
            settle(debt);
        } else if (sample.outcome() == Outcome.RUNNING) {
            Debt debt = debtOf(sample, origin);
            debt.weight += sink.thin(sample.weight(), pace);
            debt.time = sample.time();
        } else {
            sink.offer(sample, origin, decoder, pace);
        }
    }

    /** Time in Java goes to a sample in Java, and a virtual thread's to a virtual thread on the same carrier. */
    private Debt debtOf(RawSample sample, Origin origin) {
        long key = ((long) sample.systemId() << 2) | (sample.isVirtual() ? 2 : 0) | (sample.isInJava() ? 1 : 0);
        Debt debt = debts.get(key);
        if (debt == null) {
            if (debts.size() >= MOST_THREADS) {
                settle(debts.remove(debts.keySet().iterator().next()));
            }
            debt = new Debt(origin);
            debts.put(key, debt);
        }
        return debt;
    }

    private void settle(@Nullable Debt debt) {
        if (debt != null && debt.weight > 0) {
            Judged stack = debt.stack != null ? debt.stack : sink.marker(Outcome.RUNNING.text(), Flaw.UNSEEN);
            sink.add(stack, debt.weight, debt.time, debt.origin);
            debt.weight = 0;
        }
    }

    void settleAll() {
        for (Debt debt : debts.values()) {
            settle(debt);
        }
    }
}
