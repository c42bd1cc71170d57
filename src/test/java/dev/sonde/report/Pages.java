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
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The pages that {@code driver.js} visits. */
final class Pages {
    static final String MARKUP = "</script><!--<script><b id=\"markup\">&amp;{{title}}";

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
        pages.put("deep", of(dataset(make.deep(MS, 65_536))));
        pages.put("empty", of(dataset()));
        pages.put("damaged", plain.replace("\nevents 4\n", "\nevents 4\n9"));
        return pages;
    }

    /** Without times or threads. Left to right: App.main 50% (App.read 10%, then App.walk 40%), Other.run 50%. */
    private ProfileData plain() {
        Frame main = frame("App.main");
        Frame walk = frame("App.walk");
        return dataset(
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

    private ProfileData live() {
        ProfileData data = dataset(
                event("App.old", 3 << 20, 6, 500, Origin.UNKNOWN),
                event("App.young", 1 << 20, 2, 1900, Origin.UNKNOWN));
        return new ProfileData(Metric.LIVE, 1 << 19, data.start(), data.duration(), data.events(), Provenance.UNKNOWN);
    }

    private String diff() throws IOException {
        ProfileData before = dataset(samples("App.parse", 400), samples("App.same", 500), samples("App.old", 100));
        ProfileData after = dataset(samples("App.parse", 400), samples("App.same", 1010), samples("App.add", 590));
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
        long time = (dataset().start().toEpochMilli() + millis) * MS;
        return new Event(make.stack(frame(method)), weight, count, time, origin, Flaw.NONE);
    }

    private static Origin origin(String thread, Map<String, String> labels) {
        return new Origin(1, thread, Thread.State.RUNNABLE, labels);
    }
}
