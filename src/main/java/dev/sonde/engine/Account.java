package dev.sonde.engine;

import dev.sonde.core.Clocks;
import dev.sonde.core.RawSample;
import dev.sonde.store.Loss;
import dev.sonde.store.Provenance;
import dev.sonde.store.Units;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sets the CPU time that the process used against a recording's samples, and says where the rest went. */
final class Account {
    private static final int EPERM = 1;
    private static final int EACCES = 13;
    private static final int EBUSY = 16;
    private static final int EMFILE = 24;

    private Meter opening = Meter.ZERO;
    private long seen;
    private long hidden;
    private @Nullable Throwable failure;

    void open(Meter meter) {
        opening = meter;
    }

    void failed(Throwable cause) {
        failure = cause;
    }

    /** Counts a sample that is in the recording. */
    void take(RawSample sample) {
        skip(sample);
        hidden += sample.hidden();
    }

    /** Counts a sample that is outside the recording's span or scope. */
    void skip(RawSample sample) {
        seen += sample.weight() + sample.hidden();
    }

    Provenance provenance(Request request, Meter now, String engine, Clocks clocks) {
        Meter used = now.since(opening);
        Map<Loss, Long> losses = new EnumMap<>(Loss.class);
        losses.put(Loss.RING_FULL, used.lostToFullRing());
        losses.put(Loss.HANDLER_BUSY, used.lostToBusyHandlers());
        losses.put(Loss.KERNEL_HIDDEN, hidden);
        long unclocked = used.processCpu() - used.ownCpu() - seen - used.lostToFullRing() - used.lostToBusyHandlers();
        // Each thread is somewhere inside an interval at both ends, so a small remainder means nothing.
        if (request.scope() != Request.Scope.TASK && unclocked > 3 * request.interval()) {
            losses.put(Loss.UNCLOCKED, unclocked);
        }
        losses.values().removeIf(weight -> weight == 0);
        String cost = "Sonde's own threads used " + Units.time(used.ownCpu()) + " of CPU ("
                + Units.percent((double) used.ownCpu() / (double) Math.max(1, used.processCpu()))
                + " of the process's), which is in no stack.";
        List<String> warnings = new ArrayList<>();
        if (failure != null) {
            warnings.add("Some samples are missing, because Sonde's reader met " + failure + '.');
        }
        List<String> notes = new ArrayList<>(List.of(engine, clock(clocks, request.interval()), cost));
        if (used.recompiled() > 0) {
            notes.add("The JIT was asked to compile " + used.recompiled() + " hot method"
                    + (used.recompiled() == 1 ? "" : "s") + " again, to learn what is inlined where.");
        }
        return new Provenance(losses, warnings, notes);
    }

    private static String clock(Clocks clocks, long interval) {
        List<String> kinds = new ArrayList<>();
        if (clocks.perf()) {
            kinds.add("perf_event_open");
        }
        if (clocks.perfWithoutKernel()) {
            kinds.add("perf_event_open, in user mode only");
        }
        if (clocks.timers()) {
            kinds.add("POSIX timers, which fire no faster than the kernel's tick and are weighted by overruns");
        }
        String reason = switch (clocks.perfError()) {
            case 0 -> clocks.timers() ? " Timers were asked for." : "";
            case EPERM, EACCES ->
                " perf is restricted here. Cure: 'sysctl kernel.perf_event_paranoid=1', and in a container"
                        + " allow perf_event_open.";
            case EBUSY -> " perf needs SIGSTKFLT or SIGPWR, which others have taken.";
            case EMFILE -> " perf would have taken too many file descriptors. Cure: raise 'ulimit -n'.";
            default -> " perf failed with errno " + clocks.perfError() + ".";
        };
        return "Clock: every " + Units.time(interval) + " of a thread's CPU time, by " + String.join(" and ", kinds)
                + '.' + reason;
    }
}
