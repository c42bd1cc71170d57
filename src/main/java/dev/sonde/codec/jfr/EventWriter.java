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
    private int metric;

    EventWriter(Schema schema, ConstantPools pools, long startNanos) {
        this.schema = schema;
        this.pools = pools;
        this.startNanos = startNanos;
        flaws = Arrays.stream(Flaw.values())
                .mapToInt(flaw -> pools.symbol(flaw.name()))
                .toArray();
    }

    /** What describes the profiles comes first, so that it is there in a file that is cut off. */
    Output write(List<ProfileData> whole) throws IOException {
        List<SavedSpans> saved = whole.stream().map(SavedSpans::new).toList();
        List<ProfileData> profiles = saved.stream().map(SavedSpans::data).toList();
        profiles.forEach(this::describe);
        saved.forEach(own -> own.rows().forEach(row -> remark(own.data(), "spans", row, 0)));
        boolean hasCpu = profiles.stream().anyMatch(data -> data.metric() == Metric.CPU);
        for (ProfileData data : profiles) {
            metric = pools.symbol(data.metric().name());
            switch (data.metric()) {
                case CPU -> counted(data, false);
                case WALL -> counted(data, hasCpu);
                case ALLOC -> allocations(data);
                case LIVE -> objects(data);
                case LOCK -> waits(data);
                case NATIVEMEM -> plain("sonde.NativeAllocation", data);
                case NATIVELIVE -> plain("sonde.LiveNativeMemory", data);
                default -> plain("sonde.CounterSample", data);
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
        int id = schema.id(type);
        for (int sample = 0; sample < data.events().size(); sample++) {
            Event event = data.events().get(sample);
            ConstantPools.Owner owner = pools.owner(event.origin());
            ConstantPools.Place place = pools.place(event.stack());
            int count = periods.events(sample);
            if (count == 0) {
                begin("sonde.LightSample", ticks(event)).number(owner.thread()).number(place.trace());
                end(event, owner, place);
            }
            for (int i = 0; i < count; i++) {
                out.number(id).number(ticks(event)).number(owner.thread());
                out.number(place.trace()).number(owner.standardState());
                if (apart) {
                    out.number(1);
                }
                if (i == 0) {
                    end(event, owner, place);
                } else { // a repeat, which has no metric
                    out.number(0).number(0).number(0).number(0).number(0);
                    events.event(out.number(owner.labels()).number(0));
                }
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
            end(event, owner, place);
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
            out.integer(Integer.MIN_VALUE).number(0);
            end(event, owner, place);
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
            end(event, owner, place);
        }
    }

    /** For a metric that the JDK has no event for. */
    private void plain(String type, ProfileData data) throws IOException {
        for (Event event : data.events()) {
            ConstantPools.Owner owner = pools.owner(event.origin());
            ConstantPools.Place place = pools.place(event.stack());
            begin(type, ticks(event)).number(owner.thread()).number(place.trace());
            end(event, owner, place);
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
    private void end(Event event, ConstantPools.Owner owner, ConstantPools.Place place) {
        out.number(metric).number(event.weight()).number(event.count());
        out.number(flaws[event.flaw().ordinal()]).number(owner.state());
        events.event(out.number(owner.labels()).number(place.type()));
    }
}
