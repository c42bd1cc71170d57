package dev.sonde.store;

import dev.sonde.label.OpenSpan;
import dev.sonde.label.Spans;
import dev.sonde.model.Event;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.SpanLog;
import dev.sonde.model.SpanReference;
import dev.sonde.model.TimedSpan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Counts the spans of one recording, and puts them in its profile as they are at that profile's end. */
final class SpanCollector implements Spans.Listener {
    private final RecordingScope scope;
    private final SlidingWindow window;
    private final Queue<OpenSpan> endedLate = new ConcurrentLinkedQueue<>();

    SpanCollector(RecordingScope scope, SlidingWindow window) {
        this.scope = scope;
        this.window = window;
    }

    @Override
    public void ended(OpenSpan span) {
        if (scope.covers(span)) {
            if (span.start() + span.duration() <= scope.end()) {
                window.spans().add(span);
            } else {
                // It was open at the recording's end, and the profile is yet to be made.
                span.keep();
                endedLate.add(span);
            }
        }
    }

    /** @param now the profile's end, by {@link System#nanoTime()} */
    ProfileData complete(ProfileData data, long now, long epoch) {
        List<OpenSpan> open = new ArrayList<>(endedLate);
        Spans.recent().stream()
                .filter(span -> span.isOpen() && span.start() <= now && scope.covers(span))
                .forEach(open::add);
        List<TimedSpan> longest = new ArrayList<>();
        open.stream()
                .distinct()
                .map(span -> span.at(now, epoch))
                .sorted(TimedSpan.SLOWEST_FIRST)
                .collect(Collectors.groupingBy(TimedSpan::name))
                .forEach((_, all) -> longest.addAll(all.subList(0, Math.min(all.size(), SpanLog.MAX_SINGLES))));
        long from = now - data.duration().toNanos();
        SpanLog log = window.spansSince(from).plus(new SpanLog(Map.of(), longest));

        IdentityHashMap<SpanReference, TimedSpan> timed = new IdentityHashMap<>();
        List<Event> events = new ArrayList<>(data.events().size());
        for (Event event : data.events()) {
            List<TimedSpan> spans = event.origin().spans().stream()
                    .map(span -> timed.computeIfAbsent(span, _ -> span.at(now, epoch)))
                    .filter(span -> span.lastsUntil(event.epochNanos()))
                    .sorted(TimedSpan.SLOWEST_FIRST)
                    .toList();
            events.add(event.origin().spans().isEmpty() ? event : event.of(linked(event.origin(), spans)));
        }
        ProfileData whole = data.with(events).with(data.provenance().with(log));
        return log.durations().containsKey(Spans.OTHERS.text())
                ? whole.warned(List.of("Spans have over " + Spans.MAX_NAMES + " names, and the later ones count as "
                        + Spans.OTHERS.text() + ". Fix: name a span for its route or job, and put ids in labels."))
                : whole;
    }

    /** A sample has the trace and span ids of its innermost span that has any. */
    private static Origin linked(Origin origin, List<TimedSpan> outermostFirst) {
        for (TimedSpan span : outermostFirst.reversed()) {
            if (span.labels().containsKey(TimedSpan.SPAN_ID)) {
                Map<String, String> labels = new HashMap<>(span.labels());
                labels.keySet().retainAll(List.of(TimedSpan.TRACE_ID, TimedSpan.SPAN_ID));
                labels.putAll(origin.labels());
                return origin.within(outermostFirst).labelled(Map.copyOf(labels));
            }
        }
        return origin.within(outermostFirst);
    }
}
