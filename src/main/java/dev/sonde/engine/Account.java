package dev.sonde.engine;

import dev.sonde.core.Taken;
import dev.sonde.sample.Metric;
import dev.sonde.store.Loss;
import dev.sonde.store.Origin;
import dev.sonde.store.Provenance;
import dev.sonde.store.Strays;
import dev.sonde.store.Units;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets what the process used against a recording's samples, and says where the rest went. */
final class Account {
    /** Each thread is somewhere inside an interval at both ends, so fewer intervals than this mean nothing. */
    private static final int NOISE_INTERVALS = 3;

    private static final double MUCH_OUTSIDE = 0.25;

    private final Request request;
    private final Outside outside;
    private final Map<Loss, Long> counted = new EnumMap<>(Loss.class);
    private Meter used = Meter.ZERO;
    private long seen;
    private long inside;
    private long hidden;
    private boolean droppedLabels;
    private @Nullable Throwable failure;

    Account(Request request) {
        this.request = request;
        outside = new Outside(request.metric());
    }

    /** Takes in a part of another account, and of what the process used meanwhile. */
    void add(Account other, Meter meanwhile, double part, boolean labelsDropped) {
        used = used.plus(meanwhile, part);
        seen += Meter.scaled(other.seen, part);
        inside += Meter.scaled(other.inside, part);
        hidden += Meter.scaled(other.hidden, part);
        outside.add(other.outside, part);
        for (Map.Entry<Loss, Long> loss : other.counted.entrySet()) {
            lose(loss.getKey(), Meter.scaled(loss.getValue(), part));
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
    void countEarly(Taken sample, long weight) {
        seen += weight + sample.hidden();
    }

    void countInside(Taken sample, long weight) {
        countEarly(sample, weight);
        inside += weight;
        hidden += sample.hidden();
    }

    void countOutside(Taken sample, long weight, Origin origin, boolean inOtherTask) {
        countEarly(sample, weight);
        outside.count(sample, weight, origin, inOtherTask);
    }

    /** @param firstNotes what to say of the engine and the clock */
    Provenance provenance(List<String> firstNotes) {
        Map<Loss, Long> losses = switch (request.metric()) {
            case CPU -> cpuLosses();
            case WALL, LOCK -> new EnumMap<>(counted);
            case ALLOC, LIVE -> byteLosses();
        };
        losses.values().removeIf(weight -> weight <= 0);
        List<String> notes = new ArrayList<>(firstNotes);
        if (request.scope() == Request.Scope.TASK) {
            notes.add(outside.toString());
        }
        notes.add("Sonde's own threads used " + Units.time(used.ownCpu()) + " of CPU ("
                + Units.percent((double) used.ownCpu() / (double) Math.max(1, used.processCpu()))
                + " of the process's), which is in no stack.");
        if (used.recompiled() > 0) {
            notes.add("The JIT was asked to compile " + used.recompiled() + " hot method"
                    + (used.recompiled() == 1 ? "" : "s") + " again, to learn what is inlined where.");
        }
        Strays strays = strays();
        return new Provenance(losses, warnings(strays), notes, strays);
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
        if (request.scope() != Request.Scope.TASK && unclocked > NOISE_INTERVALS * request.interval()) {
            losses.put(Loss.UNCLOCKED, unclocked);
        }
        return losses;
    }

    /** Of a task's threads, only the carriers of its virtual ones cannot be primed. */
    private Map<Loss, Long> byteLosses() {
        Map<Loss, Long> losses = new EnumMap<>(Loss.class);
        losses.put(Loss.RING_FULL, used.lostBytes());
        if (request.metric() == Metric.ALLOC) {
            losses.put(
                    Loss.BEFORE_SAMPLING,
                    request.scope() == Request.Scope.TASK
                            ? used.carriersBytesBeforeSampling()
                            : used.bytesBeforeSampling());
        }
        return losses;
    }

    private Strays strays() {
        return outside.program() > NOISE_INTERVALS * request.interval()
                ? new Strays((double) outside.program() / (double) (outside.program() + inside), outside.where())
                : Strays.NONE;
    }

    private List<String> warnings(Strays strays) {
        List<String> warnings = new ArrayList<>();
        if (strays.share() >= MUCH_OUTSIDE) {
            warnings.add(Units.percent(strays.share())
                    + " of the program's " + Strays.measure(request.metric())
                    + " ran outside this task, and is not shown: " + strays.where()
                    + ". Cure: hand pools their work through Sonde.wrap, or use wholeJvm().");
        }
        if (droppedLabels) {
            warnings.add("Some samples lost their labels, which had too many values to keep. Cure: record for a shorter"
                    + " time or with a window, or with a larger heap.");
        }
        if (failure != null) {
            warnings.add("Some samples are missing, because Sonde's reader met " + failure + '.');
        }
        return warnings;
    }
}
