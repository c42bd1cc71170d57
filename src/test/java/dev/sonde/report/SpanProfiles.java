package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static dev.sonde.model.TestProfiles.frame;
import static java.lang.Thread.State.BLOCKED;
import static java.lang.Thread.State.RUNNABLE;
import static java.lang.Thread.State.WAITING;

import dev.sonde.model.Durations;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Holder;
import dev.sonde.model.Origin;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.SpanLog;
import dev.sonde.model.Stack;
import dev.sonde.model.TestProfiles;
import dev.sonde.model.TimedSpan;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Profiles with spans or holders, for {@link SpanPageTest}. */
final class SpanProfiles {
    private static final long START = dataset().start().toEpochMilli() * MS;
    private static final Provenance OWN = Provenance.UNKNOWN.with(new OwnCode("app=App", Set.of("App")));

    private final TestProfiles make = new TestProfiles();

    /**
     * Of 200 closed spans of "GET /cart", 197 take 10 ms, and the others 400, 200 and 100 ms. The slowest hands work
     * to two virtual threads, and the third has no sample. One more is open, and so is the only "job". The samples
     * weigh 1 s.
     */
    ProfileData requests() {
        TimedSpan slowest = span("GET /cart", Long.MAX_VALUE, 100, 400, Map.of(TimedSpan.TRACE_ID, "4bf9"));
        TimedSpan second = span("GET /cart", 2, 600, 200, Map.of());
        TimedSpan unsampled = span("GET /cart", 3, 900, 100, Map.of());
        TimedSpan fast = span("GET /cart", 4, 1000, 10, Map.of());
        TimedSpan open = new TimedSpan("GET /cart", 5, START + 1950 * MS, 50 * MS, true, Map.of());
        TimedSpan query = span("query", 6, 200, 200, Map.of("table", "items"));
        TimedSpan job = new TimedSpan("job", 7, START - 1000 * MS, 3000 * MS, true, Map.of());
        SortedMap<Integer, Long> counts = new TreeMap<>(Map.of(Durations.bucketOf(10 * MS), 197L));
        Stream.of(slowest, second, unsampled).forEach(span -> counts.put(Durations.bucketOf(span.duration()), 1L));
        SpanLog log = new SpanLog(
                Map.of("GET /cart", new Durations(counts), "query", one(query)),
                List.of(slowest, second, unsampled, open, query, job));
        Stack parse = stack("App.handle", "App.parse", "java.lang.String.split");
        return profile(
                Metric.WALL,
                log,
                List.of(
                        event(parse, 50, 150, origin(1, "http-1", RUNNABLE, slowest)),
                        event(parse, 50, 200, origin(1, "http-1", RUNNABLE, slowest)),
                        event(stack("App.handle", "java.Future.get"), 300, 500, origin(1, "http-1", WAITING, slowest)),
                        event(stack("App.query"), 100, 300, origin(31, "", BLOCKED, slowest, query)),
                        event(stack("java.Socket.read"), 100, 400, origin(32, "", RUNNABLE, slowest, query)),
                        event(stack("App.render"), 200, 800, origin(2, "http-2", RUNNABLE, second)),
                        event(parse, 10, 1010, origin(2, "http-2", RUNNABLE, fast)),
                        event(parse, 40, 1500, origin(2, "http-2", RUNNABLE, fast.folded())),
                        event(parse, 50, 2000, origin(2, "http-2", RUNNABLE, open)),
                        event(stack("App.idle"), 100, 1200, origin(3, "main", WAITING))));
    }

    /** Its one span has markup for a name and for a label, and so has the span nested in it. */
    ProfileData markup() {
        Map<String, String> labels = Map.of(Pages.MARKUP, "a=b +%ü");
        TimedSpan outer = span(Pages.MARKUP, 1, 0, 100, labels);
        TimedSpan inner = span(Pages.MARKUP, 2, 50, 50, labels);
        return profile(
                Metric.WALL,
                new SpanLog(Map.of(Pages.MARKUP, one(outer)), List.of(outer)),
                List.of(event(stack(Pages.MARKUP), 50, 100, origin(1, Pages.MARKUP, RUNNABLE, outer, inner))));
    }

    /** Each span has one sample and a trace id, and lasts as many microseconds as its id says. */
    ProfileData many(int spans) {
        SortedMap<Integer, Long> counts = new TreeMap<>();
        List<TimedSpan> singles = new ArrayList<>();
        List<Event> events = new ArrayList<>();
        Stack stack = stack("App.handle");
        for (int id = 1; id <= spans; id++) {
            Map<String, String> labels = Map.of(TimedSpan.TRACE_ID, "t" + id);
            TimedSpan span = new TimedSpan("GET", id, START + id * 5000L, id * 1000L, false, labels);
            counts.merge(Durations.bucketOf(span.duration()), 1L, Long::sum);
            if (id > spans - SpanLog.MAX_SINGLES) {
                singles.add(span);
            }
            Origin origin = origin(id % 8 + 1, "http-" + id % 8, RUNNABLE, span).labelled(labels);
            events.add(new Event(stack, MS, 1, span.start() + span.duration(), origin, Flaw.NONE));
        }
        return profile(Metric.WALL, new SpanLog(Map.of("GET", new Durations(counts)), singles), events);
    }

    /** Waits of 100 ms and no spans. The holder of the last wait is not known. */
    ProfileData locks() {
        Stack get = make.stack(frame("App.get"), Frame.function("App$Cache", Kind.TYPE));
        Stack log = make.stack(frame("App.log"), Frame.function("App$Log", Kind.TYPE));
        Holder loader = new Holder(7, "loader", RUNNABLE, stack("App.reload", "java.Socket.read"));
        Holder flusher = new Holder(8, "flusher", RUNNABLE, stack("App.flush"));
        return profile(
                Metric.LOCK,
                SpanLog.NONE,
                List.of(
                        event(get, 40, 100, origin(1, "http-1", BLOCKED).behind(loader)),
                        event(get, 30, 200, origin(2, "http-2", BLOCKED).behind(loader)),
                        event(log, 20, 300, origin(2, "http-2", BLOCKED).behind(flusher)),
                        event(log, 10, 400, origin(1, "http-1", BLOCKED))));
    }

    private static ProfileData profile(Metric metric, SpanLog log, List<Event> events) {
        return new ProfileData(metric, MS, dataset().start(), dataset().duration(), events, OWN.with(log));
    }

    private static Durations one(TimedSpan span) {
        return new Durations(new TreeMap<>(Map.of(Durations.bucketOf(span.duration()), 1L)));
    }

    private static TimedSpan span(String name, long id, long startMillis, long millis, Map<String, String> labels) {
        return new TimedSpan(name, id, START + startMillis * MS, millis * MS, false, labels);
    }

    private static Origin origin(long id, String thread, Thread.State state, TimedSpan... spans) {
        return new Origin(id, thread, state, Map.of()).within(List.of(spans));
    }

    private static Event event(Stack stack, long millis, long endMillis, Origin origin) {
        return new Event(stack, millis * MS, 1, START + endMillis * MS, origin, Flaw.NONE);
    }

    private Stack stack(String... rootFirst) {
        return make.stack(Stream.of(rootFirst).map(TestProfiles::frame).toArray(Frame[]::new));
    }
}
