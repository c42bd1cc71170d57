package dev.sonde.store;

import dev.sonde.config.RecordingConfig;
import dev.sonde.model.Event;
import dev.sonde.model.SpanLog;
import dev.sonde.model.StackMerger;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * What a recording keeps: everything, or with a window, the last stretch. That is kept in slices with stores of their
 * own, so that the stacks, names and labels of an old slice go with it.
 */
final class SlidingWindow {
    private static final int SLICES = 8;

    /** @param from by {@link System#nanoTime()} */
    record Contents(long from, List<Event> events, Accounting account) {}

    private record Slice(
            Counters opening, SampleStore store, Accounting account, AtomicReference<@Nullable SpanTally> spans) {}

    private final RecordingConfig config;
    private final long epoch;
    private final Deque<Slice> slices = new ArrayDeque<>();

    private volatile AtomicReference<@Nullable SpanTally> spans = new AtomicReference<>();

    /** @param epoch what turns {@link System#nanoTime()} into nanoseconds since 1970 */
    SlidingWindow(RecordingConfig config, long epoch) {
        this.config = config;
        this.epoch = epoch;
    }

    SampleStore store() {
        return slices.getLast().store;
    }

    Accounting account() {
        return slices.getLast().account;
    }

    /** That of the current slice, which is made for its first span. Any thread may call it. */
    SpanTally spans() {
        AtomicReference<@Nullable SpanTally> current = spans;
        if (current.get() == null) {
            current.compareAndSet(null, new SpanTally());
        }
        return Objects.requireNonNull(current.get());
    }

    /** Those of the slices that reach past this time, each of which counts whole. */
    SpanLog spansSince(long time) {
        SpanLog log = SpanLog.NONE;
        for (Slice slice : slices.reversed()) {
            SpanTally tally = slice.spans.get();
            log = tally == null ? log : log.plus(tally.log(epoch));
            if (slice.opening.time() <= time) {
                break;
            }
        }
        return log;
    }

    boolean isDue(long now) {
        return config.hasWindow() && now - slices.getLast().opening.time() >= config.window() / SLICES;
    }

    /** Begins a slice, and drops those that have left the window. */
    void turn(Counters now) {
        slices.add(new Slice(now, newStore(), new Accounting(config), new AtomicReference<>()));
        spans = slices.getLast().spans;
        Slice oldest = slices.removeFirst();
        while (!slices.isEmpty() && now.time() - slices.getFirst().opening.time() >= config.window()) {
            oldest = slices.removeFirst();
        }
        slices.addFirst(oldest);
    }

    /** Drops the current slice's stacks and samples, and keeps its account. */
    void renewStore() {
        Slice last = slices.removeLast();
        slices.add(new Slice(last.opening, newStore(), last.account, last.spans));
    }

    private SampleStore newStore() {
        return SampleStore.oneOf(config.hasWindow() ? SLICES : 1);
    }

    /** What is kept of the time between a recording's beginning and now. */
    Contents until(Counters now, long beginning) {
        long from = config.hasWindow() ? Math.max(beginning, now.time() - config.window()) : beginning;
        List<Slice> all = List.copyOf(slices);
        List<Event> events = new ArrayList<>();
        Accounting sum = new Accounting(config);
        for (int i = 0; i < all.size(); i++) {
            Slice slice = all.get(i);
            Counters end = i + 1 < all.size() ? all.get(i + 1).opening : now;
            Counters used = end.since(slice.opening);
            boolean cut = from != beginning && from > slice.opening.time();
            if (cut && i + 1 < all.size() && (from >= end.time() || slice.store.hasMerged())) {
                // Merged samples cannot be cut at an instant, so the stretch begins after them.
                from = Math.max(from, end.time());
                continue;
            }
            for (Event event : slice.store.events()) {
                if (event.count() > 1 || event.epochNanos() >= epoch + from) {
                    events.add(event);
                }
            }
            double part = cut ? (double) (end.time() - from) / (double) used.time() : 1;
            sum.add(slice.account, used, part, slice.store.droppedLabels());
        }
        return new Contents(from, all.size() == 1 ? events : new StackMerger().events(events), sum);
    }
}
