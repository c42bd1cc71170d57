package dev.sonde.codec.jfr;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.SavedSpans;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;

/** Writes profiles as events, field by field as {@code types.txt} lists them. A tick is a nanosecond. */
final class EventWriter {
    private static final long NOT_KNOWN = Long.MIN_VALUE;

    private final Schema schema;
    private final ConstantPools pools;
    private final long startNanos;
    private final Output events = new Output();
    private final Output out = new Output();
    private final int[] flaws;

    EventWriter(Schema schema, ConstantPools pools, long startNanos) {
        this.schema = schema;
        this.pools = pools;
        this.startNanos = startNanos;
        flaws = Arrays.stream(Flaw.values())
                .mapToInt(flaw -> pools.symbol(flaw.name()))
                .toArray();
    }

    /** Sonde's own events come before the viewers', so that they are there in a file that is cut off. */
    Output write(List<ProfileData> whole) throws IOException {
        List<SavedSpans> saved = whole.stream().map(SavedSpans::new).toList();
        List<ProfileData> profiles = saved.stream().map(SavedSpans::data).toList();
        profiles.forEach(this::describe);
        saved.forEach(own -> own.rows().forEach(row -> remark(own.data(), "spans", row, 0)));
        boolean hasCpu = profiles.stream().anyMatch(data -> data.metric() == Metric.CPU);
        boolean hasTaken = profiles.stream().anyMatch(data -> data.metric() == Metric.NATIVEMEM);
        for (ProfileData data : profiles) {
            samples(data);
        }
        for (ProfileData data : profiles) {
            switch (data.metric()) {
                case CPU -> counted(data, false);
                case WALL -> counted(data, hasCpu);
                case ALLOC -> allocations(data);
                case LIVE -> objects(data);
                case LOCK -> waits(data);
                case NATIVEMEM -> blocks(data.events());
                // Viewers would add the two up.
                case NATIVELIVE -> blocks(hasTaken ? List.of() : data.events());
                default -> {} // no viewer has an event for a counter
            }
        }
        return events;
    }

    private void describe(ProfileData data) {
        events.event(begin(OwnProfiles.PROFILE, 0)
                .number(OwnProfiles.VERSION)
                .text(data.metric().name())
                .number(data.interval())
                .text(data.start().toString())
                .text(data.duration().toString())
                .number(data.events().size())
                .text(JshellValueLimit.clipped(data.trustText(), 1 << 16)));
        Provenance provenance = data.provenance();
        provenance.warnings().forEach(text -> remark(data, "warning", text, 0));
        provenance.notes().forEach(text -> remark(data, "note", text, 0));
        provenance.outOfScope().saved().forEach(text -> remark(data, "strays", text, 0));
        provenance.ownCode().saved().forEach(text -> remark(data, "own", text, 0));
        new TreeMap<>(provenance.losses()).forEach((loss, weight) -> remark(data, "loss", loss.name(), weight));
    }

    private void remark(ProfileData data, String kind, String text, long weight) {
        begin(OwnProfiles.REMARK, 0).text(data.metric().name());
        events.event(out.text(kind).text(text).number(weight));
    }

    /** @param apart whether to use async-profiler's event for wall time, which no viewer adds to CPU time */
    private void counted(ProfileData data, boolean apart) throws IOException {
        String type = apart ? "profiler.WallClockSample" : "jdk.ExecutionSample";
        EventCounts periods = new EventCounts(data);
        setting(type, "enabled", "true");
        setting(type, "period", periods.period() + " ns");
        setting(type, data.metric() == Metric.CPU ? "interval" : "wall", Long.toString(periods.period()));
        int id = schema.id(type);
        for (int sample = 0; sample < data.events().size(); sample++) {
            Event event = data.events().get(sample);
            ConstantPools.Owner owner = pools.owner(event.origin());
            ConstantPools.Place place = pools.place(event.stack());
            // async-profiler's converter knows CPU time by this state.
            int state = data.metric() == Metric.CPU ? pools.standardState("STATE_DEFAULT") : owner.standardState();
            for (int left = periods.events(sample); left > 0; left--) {
                out.number(id).number(ticks(event)).number(owner.thread());
                out.number(place.trace()).number(state);
                events.event(apart ? out.number(1) : out);
            }
        }
    }

    private void allocations(ProfileData data) throws IOException {
        setting("jdk.ObjectAllocationSample", "enabled", "true");
        for (Event event : data.events()) {
            ConstantPools.Owner owner = pools.owner(event.origin());
            ConstantPools.Place place = pools.place(event.stack());
            begin("jdk.ObjectAllocationSample", ticks(event)).number(owner.thread());
            out.number(place.trace()).number(pools.standardType(place)).number(event.weight());
            events.event(out);
        }
    }

    private void objects(ProfileData data) throws IOException {
        setting("jdk.OldObjectSample", "enabled", "true");
        long seen = JfrWriter.nanos(data.start().plus(data.duration())) - startNanos;
        for (Event event : data.events()) {
            ConstantPools.Owner owner = pools.owner(event.origin());
            ConstantPools.Place place = pools.place(event.stack());
            begin("jdk.OldObjectSample", seen).number(0).number(owner.thread()).number(place.trace());
            out.number(ticks(event)).number(event.weight()).number(Math.max(0, seen - ticks(event)));
            out.number(NOT_KNOWN).number(pools.object(place));
            events.event(out.integer(Integer.MIN_VALUE).number(0));
            begin("profiler.LiveObject", seen).number(owner.thread()).number(place.trace());
            events.event(
                    out.number(pools.standardType(place)).number(event.weight()).number(ticks(event)));
        }
    }

    private void waits(ProfileData data) throws IOException {
        setting("jdk.JavaMonitorEnter", "enabled", "true");
        setting("jdk.ThreadPark", "enabled", "true");
        for (Event event : data.events()) {
            ConstantPools.Owner owner = pools.owner(event.origin());
            ConstantPools.Place place = pools.place(event.stack());
            boolean parked = isParked(event);
            begin(parked ? "jdk.ThreadPark" : "jdk.JavaMonitorEnter", ticks(event));
            out.number(event.weight()).number(owner.thread());
            out.number(place.trace()).number(pools.standardType(place));
            if (parked) {
                out.number(NOT_KNOWN).number(NOT_KNOWN).number(0);
            } else {
                out.number(0).number(0);
            }
            events.event(out);
        }
    }

    /** Addresses are not known, so each has its number there. */
    private void blocks(List<Event> samples) throws IOException {
        long address = 0;
        for (Event event : samples) {
            begin("profiler.Malloc", ticks(event))
                    .number(pools.owner(event.origin()).thread());
            events.event(out.number(pools.place(event.stack()).trace())
                    .number(++address)
                    .number(event.weight()));
        }
    }

    private static boolean isParked(Event event) {
        return switch (event.state()) {
            case WAITING, TIMED_WAITING -> true;
            case BLOCKED -> false;
            default -> event.stack().frame().name().startsWith("java.util.concurrent.locks.");
        };
    }

    private void setting(String type, String name, String value) {
        begin("jdk.ActiveSetting", 0).number(schema.id(type));
        events.event(out.text(name).text(value));
    }

    /** It may overflow; the reader's sum then overflows back. */
    private long ticks(Event event) {
        return event.epochNanos() - startNanos;
    }

    private Output begin(String type, long ticks) {
        return out.number(schema.id(type)).number(ticks);
    }

    @SuppressWarnings("EnumOrdinal") // only an index in memory
    private void samples(ProfileData data) throws IOException {
        int metric = pools.symbol(data.metric().name());
        for (Event event : data.events()) {
            ConstantPools.Owner owner = pools.owner(event.origin());
            ConstantPools.Place place = pools.place(event.stack());
            begin(OwnProfiles.SAMPLE, ticks(event)).number(owner.thread()).number(place.trace());
            out.number(metric).number(event.weight()).number(event.count());
            out.number(flaws[event.flaw().ordinal()]).number(owner.state());
            events.event(out.number(owner.labels()).number(place.type()));
        }
    }
}
