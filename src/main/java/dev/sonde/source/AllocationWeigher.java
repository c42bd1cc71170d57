package dev.sonde.source;

import dev.sonde.core.SampleView;
import dev.sonde.store.AllocationSample;
import dev.sonde.store.WeakHandle;
import dev.sonde.vm.Vm;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Says how many bytes an allocation sample stands for. An object is sampled with a chance that grows with its size, and
 * weighs its size over that chance. The weights are also steered towards the VM's own count of each thread's bytes,
 * which takes most of the chance out of a total.
 */
final class AllocationWeigher {
    private static final int MAX_THREADS = 4096;

    /** The part of a thread's unexplained bytes that one sample takes. More would add noise, and less would lag. */
    private static final double GAIN = 1.0 / 8;

    private static final class Balance {
        long allocated;
        long interval;
        double unexplained;
    }

    private final Map<Integer, Balance> bySystemId = new HashMap<>();

    AllocationSample weigh(SampleView sample, WeakHandle object) {
        Balance balance = bySystemId.get(sample.systemId());
        // A count that fell is that of a new thread with an old id.
        boolean isKnown = balance != null && sample.allocated() >= balance.allocated && sample.firstWeight() == 0;
        if (balance == null) {
            if (bySystemId.size() >= MAX_THREADS) {
                forget();
            }
            balance = new Balance();
            bySystemId.put(sample.systemId(), balance);
        }
        // The VM draws the distance to a thread's next sample when it takes one.
        long interval = isKnown ? balance.interval : sample.interval();
        long weight = weight(sample, interval, isKnown ? balance : null);
        if (!isKnown || interval != sample.interval()) {
            // That is what a thread allocates after its last sample, on average.
            balance.unexplained = (double) sample.interval();
        }
        balance.allocated = sample.allocated();
        balance.interval = sample.interval();
        return new AllocationSample(sample.time(), weight, interval, object);
    }

    private static long weight(SampleView sample, long interval, @Nullable Balance balance) {
        if (sample.firstWeight() != 0) {
            return sample.firstWeight();
        }
        // OpenJ9 keeps no count, and samples an object after each multiple of the interval.
        if (interval == 1 || !Vm.running().samplesAllocationsAtRandom()) {
            return Math.max(sample.weight(), interval);
        }
        double size = (double) sample.weight();
        double others = size / -Math.expm1(-size / (double) interval) - size;
        if (balance != null && sample.allocated() > 0) {
            balance.unexplained += (double) (sample.allocated() - balance.allocated) - size - others;
            // An object that is sure to be sampled stands for no other, and so takes no correction.
            double correction = others * Math.clamp(GAIN * balance.unexplained / (double) interval, -0.75, 3);
            balance.unexplained -= correction;
            others += correction;
        }
        return Math.round(size + others);
    }

    /** Must follow any stretch whose bytes were not sampled, or have been counted as lost. */
    void forget() {
        bySystemId.clear();
    }
}
