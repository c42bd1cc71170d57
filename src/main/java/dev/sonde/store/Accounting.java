package dev.sonde.store;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.SampleHeader;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.OwnCode;
import dev.sonde.model.Provenance;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets what the process used against a recording's samples, and says where the rest went. */
final class Accounting {
    /** Each thread is somewhere inside an interval at both ends, so fewer intervals than this mean nothing. */
    private static final int NOISE_INTERVALS = 3;

    private static final double MUCH_OUTSIDE = 0.25;

    private final RecordingConfig config;
    private final OutOfScopeTotals outside;
    private final Map<Loss, Long> counted = new EnumMap<>(Loss.class);
    private Counters used = Counters.ZERO;
    private long seen;
    private long inside;
    private long hidden;
    private long compilingSonde;
    private boolean droppedLabels;
    private @Nullable Throwable failure;

    Accounting(RecordingConfig config) {
        this.config = config;
        outside = new OutOfScopeTotals(config.metric());
    }

    /** Takes in a part of another account, and of what the process used meanwhile. */
    void add(Accounting other, Counters meanwhile, double part, boolean labelsDropped) {
        used = used.plus(meanwhile, part);
        seen += Counters.scaled(other.seen, part);
        inside += Counters.scaled(other.inside, part);
        hidden += Counters.scaled(other.hidden, part);
        compilingSonde += Counters.scaled(other.compilingSonde, part);
        outside.add(other.outside, part);
        for (Map.Entry<Loss, Long> loss : other.counted.entrySet()) {
            lose(loss.getKey(), Counters.scaled(loss.getValue(), part));
        }
        droppedLabels |= labelsDropped;
        failure = other.failure != null ? other.failure : failure;
    }

    void failed(Throwable cause) {
        failure = cause;
    }

    void lose(Loss loss, long weight) {
        if (weight > 0) {
            counted.put(loss, counted.getOrDefault(loss, 0L) + weight);
        }
    }

    /** Counts a sample from between the opening and the moment when the caller went on. */
    void countEarly(SampleHeader sample, long weight) {
        seen += weight + sample.hidden();
    }

    void countCompilingSonde(SampleHeader sample, long weight) {
        countEarly(sample, weight);
        compilingSonde += weight;
    }

    void countInScope(SampleHeader sample, long weight) {
        countEarly(sample, weight);
        inside += weight;
        hidden += sample.hidden();
    }

    /** As {@link #countInScope}, for samples with no hidden time. */
    void countRepeats(long weight) {
        seen += weight;
        inside += weight;
    }

    void countOutOfScope(SampleHeader sample, long weight, Origin origin, boolean inOtherTask) {
        countEarly(sample, weight);
        outside.count(sample, weight, origin, inOtherTask);
    }

    NativeMemoryCounters growth() {
        return used.nativeMemory();
    }

    long outOfScopeWeight() {
        return outside.all();
    }

    /** @param firstNotes what to say of the engine and the clock */
    Provenance provenance(List<String> firstNotes) {
        Map<Loss, Long> losses = switch (config.metric()) {
            case CPU -> cpuLosses();
            case WALL, LOCK -> new EnumMap<>(counted);
            case ALLOC, LIVE -> byteLosses();
            case NATIVEMEM -> new EnumMap<>(Map.of(Loss.RING_FULL, growth().lost()));
            case NATIVELIVE ->
                new EnumMap<>(Map.of(Loss.RING_FULL, growth().lost(), Loss.UNTRACKED, growth().untracked()));
            default -> new EnumMap<>(Map.of(Loss.RING_FULL, hidden));
        };
        for (Loss loss : Loss.values()) {
            if (losses.getOrDefault(loss, 0L) <= 0) {
                losses.remove(loss);
            }
        }
        List<String> notes = new ArrayList<>(firstNotes);
        if (config.scope() == RecordingConfig.Scope.TASK) {
            notes.add(outside.toString());
        }
        notes.add("Sonde's own threads used " + Units.time(used.ownCpu()) + " of CPU ("
                + Units.percent((double) used.ownCpu() / (double) Math.max(1, used.processCpu()))
                + " of the process's), which is in no stack.");
        if (compilingSonde > 0) {
            notes.add("The JIT spent about " + Units.time(compilingSonde) + " on Sonde's own methods ("
                    + Units.percent((double) compilingSonde / (double) Math.max(compilingSonde, used.processCpu()))
                    + " of the process's CPU), which is in no stack either.");
        }
        if (used.recompiled() > 0) {
            notes.add("The JIT was asked to compile " + used.recompiled() + " hot method"
                    + (used.recompiled() == 1 ? "" : "s") + " again, to learn what is inlined where.");
        }
        OutOfScopeWork outOfScope = outOfScope();
        return new Provenance(losses, warnings(outOfScope), notes, outOfScope, OwnCode.UNKNOWN);
    }

    private Map<Loss, Long> cpuLosses() {
        Map<Loss, Long> losses = new EnumMap<>(Loss.class);
        losses.put(Loss.RING_FULL, used.lostToFullRing());
        losses.put(Loss.HANDLER_BUSY, used.lostToBusyHandlers());
        losses.put(Loss.KERNEL_HIDDEN, hidden);
        losses.put(Loss.NO_CLOCK, used.withoutClock());
        long unclocked = used.processCpu()
                - used.ownCpu()
                - seen
                - used.lostToFullRing()
                - used.lostToBusyHandlers()
                - used.withoutClock();
        if (config.scope() != RecordingConfig.Scope.TASK && unclocked > NOISE_INTERVALS * config.interval()) {
            losses.put(Loss.UNCLOCKED, unclocked);
        }
        return losses;
    }

    /** Of a task's threads, only the carriers of its virtual ones cannot be primed. */
    private Map<Loss, Long> byteLosses() {
        Map<Loss, Long> losses = new EnumMap<>(counted);
        losses.put(Loss.RING_FULL, used.lostBytes());
        if (config.metric() == Metric.ALLOC) {
            losses.put(
                    Loss.BEFORE_SAMPLING,
                    config.scope() == RecordingConfig.Scope.TASK
                            ? used.carriersBytesBeforeSampling()
                            : used.bytesBeforeSampling());
        }
        return losses;
    }

    private OutOfScopeWork outOfScope() {
        return outside.program() > NOISE_INTERVALS * config.interval()
                ? new OutOfScopeWork(
                        (double) outside.program() / (double) (outside.program() + inside), outside.where())
                : OutOfScopeWork.NONE;
    }

    private List<String> warnings(OutOfScopeWork outOfScope) {
        List<String> warnings = new ArrayList<>();
        if (outOfScope.share() >= MUCH_OUTSIDE) {
            warnings.add(Units.percent(outOfScope.share())
                    + " of the program's " + OutOfScopeWork.measure(config.metric())
                    + " ran outside this task, and is not shown: " + outOfScope.where()
                    + ". Fix: hand pools their work through Sonde.wrap, or use wholeJvm().");
        }
        if (droppedLabels) {
            warnings.add(
                    "Some samples lost their labels, spans or holders, which had too many values to keep. Fix: record for a shorter"
                            + " time or with a window, or with a larger heap.");
        }
        if (failure != null) {
            warnings.add("Some samples are missing, because Sonde's reader met " + failure + '.');
        }
        return warnings;
    }
}
