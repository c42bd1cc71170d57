package dev.sonde.label;

import dev.sonde.model.SpanReference;
import dev.sonde.model.TimedSpan;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import org.jspecify.annotations.Nullable;

/** A span from its opening on. Any thread may end it, and only the first call counts. */
public final class OpenSpan implements SpanReference {
    private static final long OPEN = 0;
    private static final AtomicLongFieldUpdater<OpenSpan> DURATION =
            AtomicLongFieldUpdater.newUpdater(OpenSpan.class, "duration");

    /** Negative, since it stands among the ids of tasks in a thread's chain. */
    final long id;

    final long start = System.nanoTime();
    private volatile long duration;

    // The end of the span publishes the last values of these. Until then, a reader may see the earlier ones.
    private Spans.Name name;
    private Map<String, String> labels = Map.of();
    private @Nullable Object context;
    private @Nullable Thread thread = Thread.currentThread();
    private boolean isKept;

    OpenSpan(long id, Spans.Name name, @Nullable Object context) {
        this.id = id;
        this.name = name;
        this.context = context;
    }

    /** Puts the calling thread in this span, until that is closed. */
    public OpenScope enter() {
        return Labels.openTask(id);
    }

    /** Before its end. */
    public void rename(String other) {
        name = Spans.named(other);
    }

    /** Before its end. The ids become labels of its samples, but not of a thread, so they take no room while it runs. */
    public void link(String traceId, String spanId) {
        labels = Map.of(TimedSpan.TRACE_ID, traceId, TimedSpan.SPAN_ID, spanId);
    }

    public void end() {
        if (DURATION.compareAndSet(this, OPEN, Math.max(1, System.nanoTime() - start))) {
            Spans.ended(this);
            context = null;
            thread = null;
        }
    }

    public boolean isOpen() {
        return duration == OPEN;
    }

    /** 0 while it is open. */
    public long duration() {
        return duration;
    }

    /** By {@link System#nanoTime()}. */
    public long start() {
        return start;
    }

    public Spans.Name name() {
        return name;
    }

    /** The thread that opened it, or null after its end. */
    @Nullable
    Thread thread() {
        return thread;
    }

    /** Whether it was opened in this task. It can tell only until it has ended. */
    public boolean isIn(long task) {
        for (LabelNode link = LabelNode.of(context); link != null; link = link.outer()) {
            if (link.task() == task) {
                return true;
            }
        }
        return false;
    }

    /** Marks it as one of the slowest, and takes the labels under which it was opened. Only while it is ending. */
    public void keep() {
        if (!isKept) {
            labels = allLabels();
            isKept = true;
        }
    }

    public boolean isKept() {
        return isKept;
    }

    private Map<String, String> allLabels() {
        Map<String, String> all = new HashMap<>(labels);
        for (LabelNode link : LabelNode.visible(LabelNode.of(context), _ -> true)) {
            if (link.task() == 0) {
                all.putIfAbsent(LabelRegistry.cut(link.key()), LabelRegistry.cut(link.value()));
            }
        }
        return Map.copyOf(all);
    }

    @Override
    public TimedSpan at(long time, long epoch) {
        long length = duration;
        boolean wasOpen = length == OPEN || start + length - time > 0;
        return new TimedSpan(
                name.text(),
                -id,
                epoch + start,
                wasOpen ? Math.max(0, time - start) : length,
                wasOpen,
                length == OPEN ? allLabels() : labels);
    }
}
