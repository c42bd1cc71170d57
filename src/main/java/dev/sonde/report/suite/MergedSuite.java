package dev.sonde.report.suite;

import dev.sonde.codec.Formats;
import dev.sonde.model.Event;
import dev.sonde.model.Merging;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.SpanLog;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** One profile of all tests, in bounded memory. Labels tell each sample's class and test. */
final class MergedSuite {
    static final String PAGE = "suite.html";

    private static final String CLASS = "class";
    private static final String TEST = "test";
    private static final int MAX_PARTS = 500;

    private final long maxSamples;
    private final SplittableRandom random = new SplittableRandom();
    private final List<ProfileData> parts = new ArrayList<>();
    private long samples;

    /** One sample in so many is kept, and stands for them all. */
    private int thinning = 1;

    MergedSuite(long maxSamples) {
        this.maxSamples = maxSamples;
    }

    void add(SuiteRow row, ProfileData data) {
        if (data.events().isEmpty() && !parts.isEmpty()) {
            return;
        }
        IdentityHashMap<Origin, Origin> labelled = new IdentityHashMap<>();
        List<Event> events = new ArrayList<>();
        for (Event event : thinned(data.events(), thinning)) {
            events.add(event.of(labelled.computeIfAbsent(event.origin(), origin -> labelled(origin, row))));
        }
        // What holds for one test, such as the work outside it, does not for the suite.
        parts.add(data.with(events)
                .with(data.provenance()
                        .withNotes(List.of())
                        .withWarnings(List.of())
                        .with(SpanLog.NONE)));
        samples += events.size();
        if (parts.size() > MAX_PARTS || samples > maxSamples) {
            compact();
        }
    }

    private static Origin labelled(Origin origin, SuiteRow row) {
        Map<String, String> labels = new HashMap<>(origin.labels());
        labels.put(CLASS, row.group());
        labels.put(TEST, row.name());
        return origin.labelled(Map.copyOf(labels)).within(List.of());
    }

    private List<Event> thinned(List<Event> events, int factor) {
        return events.stream()
                .filter(_ -> random.nextInt(factor) == 0)
                .map(event -> event.weighing(event.weight() * factor))
                .toList();
    }

    private ProfileData compact() {
        ProfileData all = Merging.byMetric(parts).getFirst();
        for (; all.events().size() > maxSamples; thinning *= 2) {
            all = all.with(thinned(all.events(), 2));
        }
        parts.clear();
        parts.add(all);
        samples = all.events().size();
        return all;
    }

    /**
     * Adds to what other JVMs have saved, and returns the whole.
     *
     * @param others the tests whose samples are to stay in the page
     */
    ProfileData save(Path page, Collection<SuiteRow> others) {
        Set<List<String>> kept =
                others.stream().map(row -> List.of(row.group(), row.name())).collect(Collectors.toSet());
        try {
            if (!kept.isEmpty()) {
                ProfileData old = Formats.read(page, parts.getFirst().metric());
                parts.add(old.with(old.events().stream()
                        .filter(event -> kept.contains(List.of(
                                event.labels().getOrDefault(CLASS, ""),
                                event.labels().getOrDefault(TEST, ""))))
                        .toList()));
            }
        } catch (UncheckedIOException _) {
            // It has been deleted, or damaged.
        }
        ProfileData all = compact();
        Formats.save(all, page);
        return all;
    }
}
