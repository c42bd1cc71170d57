package dev.sonde.agent;

import dev.sonde.model.Event;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Stack;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

/** Merges the early samples of a profile that is saved again and again, since each row costs time to write. */
final class EarlySamples {
    /** So many of the latest keep their own times. */
    private static final int KEPT_SINGLY = 1000;

    private static final class Sum {
        final Event first;
        long weight;
        long count;

        Sum(Event first) {
            this.first = first;
        }
    }

    private final IdentityHashMap<Origin, IdentityHashMap<Stack, Sum>> latest = new IdentityHashMap<>();
    private final List<Sum> sums = new ArrayList<>();

    private EarlySamples() {}

    /** Like samples become one, at the time of the first. No total changes. */
    static ProfileData merged(ProfileData data) {
        List<Event> events = data.events();
        int early = Math.max(0, events.size() - KEPT_SINGLY);
        EarlySamples merging = new EarlySamples();
        for (int i = 0; i < early; i++) {
            merging.add(events.get(i));
        }
        List<Event> fewer = new ArrayList<>();
        for (Sum sum : merging.sums) {
            Event first = sum.first;
            fewer.add(
                    new Event(first.stack(), sum.weight, sum.count, first.epochNanos(), first.origin(), first.flaw()));
        }
        fewer.addAll(events.subList(early, events.size()));
        return data.with(fewer);
    }

    private void add(Event event) {
        IdentityHashMap<Stack, Sum> ofOrigin = latest.get(event.origin());
        if (ofOrigin == null) {
            ofOrigin = new IdentityHashMap<>(1);
            latest.put(event.origin(), ofOrigin);
        }
        Sum sum = ofOrigin.get(event.stack());
        if (sum == null || sum.first.flaw() != event.flaw()) {
            sum = new Sum(event);
            ofOrigin.put(event.stack(), sum);
            sums.add(sum);
        }
        sum.weight += event.weight();
        sum.count += event.count();
    }
}
