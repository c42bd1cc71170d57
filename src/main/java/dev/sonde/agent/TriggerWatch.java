package dev.sonde.agent;

import dev.sonde.label.OpenSpan;
import dev.sonde.label.Spans;
import dev.sonde.model.Units;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Looks for a reason to save the window, and bounds how often it gives one. Times are by {@link System#nanoTime()}. */
final class TriggerWatch implements Spans.Listener {
    /** A span's name and duration, or else a share of the processors. */
    private record Cause(long time, @Nullable String span, long duration, boolean isOpen, double cpu) {
        String text() {
            if (span == null) {
                return "the process used " + Math.round(cpu * 100) + "% of the processors";
            }
            return "the span " + span + (isOpen ? " was still open after " : " took ") + Units.time(duration);
        }
    }

    private final Triggers triggers;
    private final long limit;

    /** The latest, which is the likeliest to be in the window when the cooldown is over. */
    private final AtomicReference<@Nullable Cause> pending = new AtomicReference<>();

    private long nextSave;
    private long lastSearch;
    private long cpuReadAt;
    private long cpuUsed = -1;

    TriggerWatch(Triggers triggers, long now) {
        this.triggers = triggers;
        limit = triggers.span().toNanos();
        nextSave = now;
        lastSearch = now;
    }

    @Override
    public void ended(OpenSpan span) {
        if (span.duration() > limit) {
            pending.set(new Cause(span.start() + span.duration(), span.name().text(), span.duration(), false, 0));
        }
    }

    /** An open span counts once, when it passes the limit, so one that never ends does not push all other files out. */
    void checkOpenSpans(long now) {
        if (limit > 0) {
            for (OpenSpan span : Spans.recent()) {
                if (span.isOpen() && now - span.start() > limit && lastSearch - span.start() <= limit) {
                    pending.set(new Cause(now, span.name().text(), now - span.start(), true, 0));
                }
            }
            lastSearch = now;
        }
    }

    /** Takes the share since the last call. */
    void checkCpu(long now) {
        long before = cpuUsed;
        long elapsed = now - cpuReadAt;
        restartCpu(now);
        if (before >= 0 && cpuUsed >= 0) {
            double share = (double) (cpuUsed - before)
                    / (double) elapsed
                    / Runtime.getRuntime().availableProcessors();
            if (share > triggers.cpu()) {
                pending.set(new Cause(now, null, 0, false, Math.min(1, share)));
            }
        }
    }

    /** After a save, whose own work must not cause the next. */
    void restartCpu(long now) {
        if (triggers.cpu() > 0) {
            cpuReadAt = now;
            cpuUsed = ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .map(Duration::toNanos)
                    .orElse(-1L);
        }
    }

    /**
     * Why to save now, if at all. A cause waits for the cooldown's end, and lapses once it has left the window.
     *
     * @param last whether there will be no later chance
     */
    @Nullable
    String reasonToSave(long now, boolean last) {
        Cause cause = last || now - nextSave >= 0 ? pending.getAndSet(null) : null;
        if (cause == null || now - cause.time > triggers.window().toNanos()) {
            return null;
        }
        nextSave = now + triggers.cooldown().toNanos();
        return cause.text();
    }
}
