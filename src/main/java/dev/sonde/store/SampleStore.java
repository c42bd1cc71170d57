package dev.sonde.store;

import dev.sonde.label.OpenSpan;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Holder;
import dev.sonde.model.Origin;
import dev.sonde.model.SpanReference;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The samples of one recording, in bounded memory. The first are kept singly. After that, like ones merge; when
 * there are too many kinds, those of different threads merge too, then those of different labels, and at last those
 * of different stacks. The total stays right throughout. Not thread-safe.
 */
public final class SampleStore {
    /** The bounds at full size. They shrink with a heap that is smaller than {@link #FULL_SIZE_HEAP}. */
    private static final int SINGLE_SAMPLES = 200_000;

    private static final int MERGED_SAMPLES = 100_000;
    private static final int STACKS = 1_000_000;
    private static final int TEXT_BYTES = 32 << 20;
    private static final long FULL_SIZE_HEAP = 1L << 30;

    private static final int MIN_FOLD = 1024;

    private static final Origin MANY = new Origin(0, "[many threads]", Thread.State.RUNNABLE, Map.of());

    private record Likeness(Stack stack, Origin origin, Flaw flaw) {}

    private final int maxSingle;
    private final int maxMerged;
    private final StackTable stacks;
    private final TextBudget texts;
    private final List<Event> single = new ArrayList<>();
    private final Map<Likeness, Event> merged = new LinkedHashMap<>();

    private List<Event> inSpans = new ArrayList<>();
    private int nextFold = MIN_FOLD;
    private @Nullable Event last;
    private boolean labelsDropped;

    /** One of so many stores that share a recording's bounds. */
    public static SampleStore oneOf(int stores) {
        return new SampleStore(heapScale() / stores);
    }

    /** The part of their full size that bounds have in this JVM. */
    public static double heapScale() {
        return Math.min(1, (double) Runtime.getRuntime().maxMemory() / FULL_SIZE_HEAP);
    }

    SampleStore(double scale) {
        maxSingle = (int) (SINGLE_SAMPLES * scale);
        maxMerged = (int) (MERGED_SAMPLES * scale);
        texts = new TextBudget((long) (TEXT_BYTES * scale));
        stacks = new StackTable((int) (STACKS * scale));
    }

    /** Where the stacks of this store's samples come from. */
    public StackTable stacks() {
        return stacks;
    }

    /** Returns the sample as it was given, whatever is kept of it. */
    @SuppressWarnings("ReferenceEquality") // an equal copy takes memory of its own
    public Event add(Stack stack, long weight, long epochNanos, Origin whole, Flaw flaw) {
        Origin origin = texts.admit(whole, MANY.threadName());
        labelsDropped |= origin.labels().size() != whole.labels().size();
        Flaw worst = stack.frame().equals(StackTable.FOLDED) ? Flaw.FOLDED : flaw;
        Event event = new Event(stack, weight, 1, epochNanos, whole, worst);
        last = origin == whole ? event : new Event(stack, weight, 1, epochNanos, origin, worst);
        keep(last);
        return event;
    }

    /** The sample that was last added, with as much of its origin as was kept. */
    @Nullable
    Event last() {
        return last;
    }

    /** Adds one that differs only in its weight and time from one that {@link #last} has given. */
    public void addLike(Event earlier, long weight, long epochNanos) {
        keep(new Event(earlier.stack(), weight, 1, epochNanos, earlier.origin(), earlier.flaw()));
    }

    private void keep(Event event) {
        if (single.size() < maxSingle) {
            single.add(event);
        } else if (event.origin().spans().isEmpty()) {
            merge(event.stack(), event.weight(), event.epochNanos(), event.origin(), event.flaw());
        } else {
            inSpans.add(event);
            if (inSpans.size() >= nextFold) {
                foldSpans();
            }
        }
    }

    /**
     * Merges the samples whose spans have ended. Each keeps its span if that is one of the slowest, and otherwise only the
     * span's name and rough duration. Samples of open spans wait, until there are too many.
     */
    private void foldSpans() {
        List<Event> waiting = new ArrayList<>();
        for (Event event : inSpans) {
            List<SpanReference> spans = new ArrayList<>();
            boolean isAnyOpen = false;
            for (SpanReference reference : event.origin().spans()) {
                OpenSpan span = (OpenSpan) reference;
                isAnyOpen |= span.isOpen();
                spans.add(
                        span.isOpen() || span.isKept()
                                ? span
                                : span.at(System.nanoTime(), 0).folded());
            }
            if (isAnyOpen && waiting.size() < maxMerged / 4) {
                waiting.add(event);
            } else {
                merge(
                        event.stack(),
                        event.weight(),
                        event.epochNanos(),
                        event.origin().within(spans),
                        event.flaw());
            }
        }
        inSpans = waiting;
        nextFold = Math.max(MIN_FOLD, 2 * waiting.size());
    }

    private void merge(Stack stack, long weight, long epochNanos, Origin origin, Flaw worst) {
        Likeness like = new Likeness(stack, origin, worst);
        if (merged.size() >= maxMerged && !merged.containsKey(like)) {
            like = new Likeness(
                    stack,
                    new Origin(
                            0,
                            MANY.threadName(),
                            origin.state(),
                            origin.labels(),
                            origin.spans(),
                            anonymous(origin.holder())),
                    worst);
        }
        if (merged.size() >= maxMerged * 3 / 2 && !merged.containsKey(like)) {
            like = new Likeness(stack, MANY, worst);
            labelsDropped |= !origin.labels().isEmpty() || !origin.spans().isEmpty() || origin.holder() != null;
        }
        if (merged.size() >= 2 * maxMerged && !merged.containsKey(like)) {
            like = new Likeness(stacks.call(null, StackTable.FOLDED), MANY, Flaw.FOLDED);
        }
        Event first = merged.getOrDefault(like, new Event(like.stack, 0, 0, epochNanos, like.origin, like.flaw));
        merged.put(
                like,
                new Event(
                        first.stack(),
                        first.weight() + weight,
                        first.count() + 1,
                        first.epochNanos(),
                        first.origin(),
                        first.flaw()));
    }

    private static @Nullable Holder anonymous(@Nullable Holder holder) {
        return holder == null ? null : new Holder(0, MANY.threadName(), holder.state(), holder.stack());
    }

    /** Whether any sample has lost its labels to a bound. */
    public boolean droppedLabels() {
        return labelsDropped;
    }

    public boolean hasMerged() {
        return !merged.isEmpty();
    }

    /** The samples so far. */
    public List<Event> events() {
        List<Event> all = new ArrayList<>(single.size() + merged.size());
        all.addAll(single);
        all.addAll(inSpans);
        all.addAll(merged.values());
        return all;
    }
}
