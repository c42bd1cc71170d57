package dev.sonde.codec.jfr;

import dev.sonde.model.Event;
import dev.sonde.model.Loss;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.SavedSpans;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** One metric's profile while it is being read. */
final class ProfileBuilder {
    final List<Event> events = new ArrayList<>();
    final Map<Loss, Long> losses = new EnumMap<>(Loss.class);
    final List<String> warnings = new ArrayList<>();
    final List<String> notes = new ArrayList<>();
    final List<String> own = new ArrayList<>();
    final List<String> spans = new ArrayList<>();
    OutOfScopeWork outOfScope = OutOfScopeWork.NONE;

    private long total;
    private long count;

    void add(Event event, JfrRecord source) throws CorruptChunkException {
        if (event.weight() < 0 || event.count() < 0) {
            throw source.fault("a sample has a negative weight or count");
        }
        if (total + event.weight() < 0 || count + event.count() < 0) {
            throw source.fault("the samples add up to more than a profile can hold");
        }
        add(event);
    }

    /** For an event that has passed as part of a larger profile. */
    void add(Event event) {
        total += event.weight();
        count += event.count();
        events.add(event);
    }

    long meanWeight() {
        return Math.max(1, total / Math.max(1, count));
    }

    ProfileData finish(Metric metric, long interval, Instant start, Duration duration) {
        return SavedSpans.restored(
                new ProfileData(
                        metric,
                        interval,
                        start,
                        duration,
                        events,
                        new Provenance(losses, warnings, notes, outOfScope, OwnCode.read(own))),
                spans);
    }
}
