package dev.sonde.engine;

import dev.sonde.core.RawSample;
import java.util.HashMap;
import java.util.Map;

/**
 * Says how many bytes an allocation sample stands for. An object is sampled with a chance that grows with its size, and
 * weighs its size over that chance. The weights are also steered towards the VM's own count of each thread's bytes,
 * which takes most of the chance out of a total.
 */
final class Ledger {
    private static final int MOST_THREADS = 4096;

    /** The part of a thread's unexplained bytes that one sample takes. More would add noise, and less would lag. */
    private static final double GAIN = 1.0 / 8;

    private static final class Balance {
        long allocated;
        double unexplained;
    }

    private final Map<Integer, Balance> bySystemId = new HashMap<>();

    long weigh(RawSample sample, long interval) {
        // OpenJ9 keeps no count, and samples the object that crosses each multiple of the interval.
        if (sample.allocated() < 0) {
            return Math.max(sample.weight(), interval);
        }
        double size = (double) sample.weight();
        double others = size / -Math.expm1(-size / (double) interval) - size;
        Balance balance = bySystemId.get(sample.systemId());
        // A count that fell is that of a new thread with an old id.
        if (balance == null || sample.allocated() < balance.allocated) {
            if (bySystemId.size() >= MOST_THREADS) {
                forget();
            }
            balance = new Balance();
            bySystemId.put(sample.systemId(), balance);
        } else {
            balance.unexplained += (double) (sample.allocated() - balance.allocated) - size - others;
            // An object that is sure to be sampled stands for no other, and so takes no correction.
            double correction = others * Math.clamp(GAIN * balance.unexplained / (double) interval, -0.75, 3);
            balance.unexplained -= correction;
            others += correction;
        }
        balance.allocated = sample.allocated();
        return Math.round(size + others);
    }

    /** Must follow any stretch whose bytes were not sampled, or have been counted as lost. */
    void forget() {
        bySystemId.clear();
    }
}
