package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static dev.sonde.model.TestProfiles.frame;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sonde.codec.Formats;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Origin;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The pages that {@code driver.js} visits. */
final class Pages {
    static final String MARKUP = "</script><!--<script><b id=\"markup\">&amp;{{title}}";

    private static final Provenance NO_OWN_CODE = Provenance.UNKNOWN.with(new OwnCode("app=none", Set.of()));

    private final TestProfiles make = new TestProfiles();

    static String of(ProfileData data) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Formats.write(List.of(data), Path.of("page.html"), out);
        return out.toString(UTF_8);
    }

    Map<String, String> byVisit() throws IOException {
        Map<String, String> pages = new HashMap<>();
        String plain = of(plain());
        List.of("mouse", "keys", "reversed", "table", "theme").forEach(visit -> pages.put(visit, plain));
        pages.put("filters", of(threads()));
        pages.put("timeline", of(threads()));
        pages.put("live", of(live()));
        pages.put("diff", diff());
        pages.put("markup", of(markup()));
        String shop = of(shop());
        List.of("own", "hiding", "calls", "searching", "address").forEach(visit -> pages.put(visit, shop));
        pages.put("matches", of(needles()));
        pages.put("lanes", of(wall()));
        pages.put("pauses", of(collecting()));
        pages.put("types", of(allocations()));
        pages.put("diffTools", diffOfThreads());
        pages.put("empty", of(dataset()));
        pages.put("damaged", plain.replace("\nevents 4\n", "\nevents 4\n9"));
        return pages;
    }

    /** Without times or threads. Left to right: App.main 50% (App.read 10%, then App.walk 40%), Other.run 50%. */
    private ProfileData plain() {
        Frame main = frame("App.main");
        Frame walk = frame("App.walk");
        return dataset(
                        NO_OWN_CODE,
                        make.event(50 * MS, "Other.run", "Other.work"),
                        make.event(10 * MS, main, frame("App.read").at(1, Kind.NATIVE)),
                        make.event(10 * MS, main, walk, walk),
                        make.event(30 * MS, main.at(2, Kind.COMPILED), walk.at(7, Kind.INLINED)))
                .warned(List.of("Too short."));
    }

    private ProfileData threads() {
        return dataset(
                event("App.a", 40 * MS, 40, 155, origin("main", Map.of())),
                event("App.b", 30 * MS, 30, 705, origin("pool-1", Map.of("route", "/a"))),
                event("App.c", 20 * MS, 20, 1205, origin("pool-2", Map.of("route", "/b"))),
                event("App.d", 10 * MS, 10, 1905, origin("pool-2", Map.of("route", "/a"))));
    }

    /**
     * Left to right: gc_work 20%, then Thread.run above Shop.main 80%, which calls Cart.price 20% and Cart.total 60%.
     * Shop is own code by its class, and Cart's two methods by their names.
     */
    ProfileData shop() {
        Frame run = frame("java.lang.Thread.run");
        Frame main = frame("acme.Shop.main");
        Frame total = frame("acme.Cart.total");
        Frame price = frame("acme.Cart.price");
        Frame each = frame("java.util.List.forEach");
        Frame next = frame("java.util.Itr.next");
        Origin first = origin("main", Map.of());
        Origin second = origin("worker", Map.of());
        Set<String> own = Set.of("acme.Shop", "acme.Cart.total", "acme.Cart.price");
        return dataset(
                Provenance.UNKNOWN.with(new OwnCode("loaded from shop.jar", own)),
                event(30, 105, first, run, line(main, 10), line(total, 21), each, next),
                event(20, 505, first, run, line(main, 10), line(total, 21), each, next, line(price, 40)),
                event(10, 905, second, run, line(main, 11), line(total, 22)),
                event(20, 1305, first, run, line(main, 12), line(price, 41), line(price, 41), line(price, 40)),
                event(20, 1705, second, frame("gc_work")));
    }

    ProfileData deep() {
        return dataset(NO_OWN_CODE, make.deep(MS, 65_536));
    }

    /** Taller than the window. */
    ProfileData tall() {
        return dataset(make.deep(MS, 100));
    }

    /** Of the three boxes of App.needle, two are far under a pixel wide. */
    private ProfileData needles() {
        return dataset(
                make.event(100_000 * MS, "App.wide", "App.needle"),
                make.event(2 * MS, "App.thin", "App.needle"),
                make.event(MS, "App.thinner", "App.needle"));
    }

    private ProfileData wall() {
        Frame work = frame("App.work");
        Frame park = frame("java.lang.VirtualThread.park");
        ProfileData data = dataset(
                event(10, 105, origin("main", Map.of()), work),
                event(10, 505, new Origin(1, "main", Thread.State.BLOCKED, Map.of()), work),
                event(6, 1005, origin("main", Map.of()), work, Frame.marker("GC pause")),
                event(4, 1006, origin("main", Map.of()), work, Frame.marker("waiting for CPU")),
                event(10, 1505, origin("main", Map.of()), work, Frame.marker("safepoint")),
                event(30, 505, new Origin(39, "", Thread.State.WAITING, Map.of()), park),
                event(30, 505, new Origin(40, "", Thread.State.TIMED_WAITING, Map.of()), park));
        return new ProfileData(Metric.WALL, MS, data.start(), data.duration(), data.events(), Provenance.UNKNOWN);
    }

    private ProfileData collecting() {
        return dataset(
                event(10, 105, origin("main", Map.of()), frame("App.work")),
                event(10, 505, origin("VM Thread", Map.of()), frame("VM_G1CollectForAllocation::doit"), frame("copy")),
                event(10, 1005, origin("GC Thread#0", Map.of()), frame("steal")),
                event(10, 1505, origin("VM Thread", Map.of()), frame("VM_ThreadDump::doit")));
    }

    private ProfileData allocations() {
        Frame bytes = Frame.function("byte[]", Kind.TYPE);
        ProfileData data = dataset(
                make.event(3 << 20, frame("App.read"), frame("java.io.In.all"), frame("java.io.In.grow"), bytes),
                make.event(1 << 20, frame("java.io.In.grow"), bytes));
        return new ProfileData(Metric.ALLOC, 1 << 19, data.start(), data.duration(), data.events(), Provenance.UNKNOWN);
    }

    private ProfileData live() {
        ProfileData data = dataset(
                event("App.old", 3 << 20, 6, 500, Origin.UNKNOWN),
                event("App.young", 1 << 20, 2, 1900, Origin.UNKNOWN));
        return new ProfileData(Metric.LIVE, 1 << 19, data.start(), data.duration(), data.events(), Provenance.UNKNOWN);
    }

    private String diff() throws IOException {
        ProfileData before = dataset(samples("App.parse", 400), samples("App.same", 500), samples("App.old", 100));
        ProfileData after = dataset(samples("App.parse", 400), samples("App.same", 1010), samples("App.add", 590));
        return of(before, after);
    }

    /** Only the later one has the thread "added". */
    String diffOfThreads() throws IOException {
        Origin main = origin("main", Map.of());
        return of(
                dataset(event("App.parse", 600 * MS, 600, 1, main), event("App.same", 400 * MS, 400, 2, main)),
                dataset(
                        event("App.parse", 300 * MS, 300, 1, main),
                        event("App.same", 500 * MS, 500, 2, main),
                        event("App.add", 200 * MS, 200, 3, origin("added", Map.of()))));
    }

    static String of(ProfileData before, ProfileData after) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        Diffs.writePage(before, after, out);
        return out.toString(UTF_8);
    }

    private ProfileData markup() {
        return dataset(
                new Provenance(Map.of(), List.of(MARKUP), List.of(MARKUP)),
                event(MARKUP, 3 * MS, 3, 1, origin(MARKUP, Map.of(MARKUP.substring(21), MARKUP))),
                event(MARKUP, MS, 1, 2, origin("main", Map.of())));
    }

    private Event samples(String method, int count) {
        return event(method, count * MS, count, count, Origin.UNKNOWN);
    }

    private Event event(String method, long weight, int count, long millis, Origin origin) {
        return event(make.stack(frame(method)), weight, count, millis, origin);
    }

    private Event event(int samples, long millis, Origin origin, Frame... rootFirst) {
        return event(make.stack(rootFirst), samples * MS, samples, millis, origin);
    }

    private static Event event(Stack stack, long weight, int count, long millis, Origin origin) {
        long time = (dataset().start().toEpochMilli() + millis) * MS;
        return new Event(stack, weight, count, time, origin, Flaw.NONE);
    }

    private static Frame line(Frame frame, int line) {
        return frame.at(line, Kind.COMPILED);
    }

    private static Origin origin(String thread, Map<String, String> labels) {
        return new Origin(1, thread, Thread.State.RUNNABLE, labels);
    }
}
