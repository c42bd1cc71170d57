package dev.sonde.label;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/**
 * Finds the threads whose spans have been open for longest, against what is typical of their names. Those are observed at
 * every tick, and count for themselves alone, so no total is biased. For one thread at a time.
 */
public final class OverdueSpans {
    public static final int MAX_THREADS = 24;

    /** Further open spans are sampled only as all threads are. */
    private static final int MAX_WATCHED = 4096;

    private record Overdue(Thread thread, double ratio) {}

    private final List<OpenSpan> open = new ArrayList<>();
    private long seen = Spans.count();

    public List<Thread> threads() {
        if (!Spans.areInUse()) {
            return List.of();
        }
        open.removeIf(span -> !span.isOpen());
        long latest = Spans.count();
        for (long number = Math.max(seen, latest - MAX_WATCHED) + 1;
                number <= latest && open.size() < MAX_WATCHED;
                number++) {
            OpenSpan span = Spans.find(-number);
            if (span != null && span.isOpen()) {
                open.add(span);
            }
        }
        seen = latest;
        long now = System.nanoTime();
        PriorityQueue<Overdue> most = new PriorityQueue<>(Comparator.comparingDouble(Overdue::ratio));
        for (OpenSpan span : open) {
            Thread thread = span.thread();
            long typical = span.name().typical();
            double ratio = typical == 0 ? 1 : (double) (now - span.start) / (double) typical;
            if (thread != null && ratio >= 1 && (most.size() < MAX_THREADS || ratio > most.element().ratio)) {
                most.add(new Overdue(thread, ratio));
                if (most.size() > MAX_THREADS) {
                    most.remove();
                }
            }
        }
        return most.stream().map(Overdue::thread).toList();
    }
}
