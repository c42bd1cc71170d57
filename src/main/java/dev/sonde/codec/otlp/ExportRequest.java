package dev.sonde.codec.otlp;

import static dev.sonde.codec.otlp.Dictionary.value;

import dev.sonde.codec.pprof.LabelKeys;
import dev.sonde.codec.pprof.SampleTypes;
import dev.sonde.codec.protobuf.ProtoWriter;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Origin;
import dev.sonde.model.ProcessId;
import dev.sonde.model.ProfileData;
import dev.sonde.model.TimedSpan;
import dev.sonde.sample.Metric;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** An {@code ExportProfilesServiceRequest} with one profile, or with a part of one. */
final class ExportRequest {
    static final String VERSION =
            Objects.requireNonNullElse(ExportRequest.class.getPackage().getImplementationVersion(), "unknown");

    private static final int REQUEST_RESOURCES = 1;
    private static final int REQUEST_DICTIONARY = 2;

    /** Of {@code ResourceProfiles} and {@code ScopeProfiles}: whose they are, and what they hold. */
    private static final int OWNER = 1;

    private static final int MEMBERS = 2;

    private static final int RESOURCE_ATTRIBUTES = 1;

    /** Of the pairs {@code KeyValue}, {@code ValueType} and {@code InstrumentationScope}. */
    private static final int FIRST = 1;

    private static final int SECOND = 2;

    private static final int PROFILE_TYPE = 1;
    private static final int PROFILE_SAMPLES = 2;
    private static final int PROFILE_TIME = 3;
    private static final int PROFILE_DURATION = 4;
    private static final int PROFILE_PERIOD_TYPE = 5;
    private static final int PROFILE_PERIOD = 6;
    private static final int PROFILE_ID = 7;
    private static final int PROFILE_ATTRIBUTES = 11;

    private static final int SAMPLE_STACK = 1;
    private static final int SAMPLE_ATTRIBUTES = 2;
    private static final int SAMPLE_LINK = 3;
    private static final int SAMPLE_VALUES = 4;

    /** The most that a sample's tags, lengths and value take. */
    private static final int SAMPLE_BYTES = 40;

    /** Pyroscope refuses more, by default. */
    private static final int MAX_SAMPLES = 16_000;

    private static final Pattern TRACE_ID = Pattern.compile("(?!0+$)\\p{XDigit}{32}");
    private static final Pattern SPAN_ID = Pattern.compile("(?!0+$)\\p{XDigit}{16}");

    private record Attributed(Origin origin, Flaw flaw) {}

    /** @param link 0 for none */
    private record Owner(ProtoWriter attributes, int link) {}

    private record Identity(int stack, Owner owner) {}

    private final Dictionary dictionary = new Dictionary();
    private final Map<Attributed, Owner> owners = new HashMap<>();
    private final Map<Identity, Long> samples = new LinkedHashMap<>();
    private long sampleBytes;

    private ExportRequest() {}

    /** Makes as many requests as it takes, and none without samples. One ends with the sample that fills it. */
    static void split(ProfileData data, Map<String, String> resource, int fullAt, Consumer<ProtoWriter> each) {
        String trust = data.trustText();
        ExportRequest request = new ExportRequest();
        long unit = isInIntervals(data) ? data.interval() : 1;
        long carried = unit / 2;
        for (Event event : data.events()) {
            carried += event.weight();
            request.add(event, carried / unit);
            carried %= unit;
            if (request.samples.size() >= MAX_SAMPLES
                    || request.sampleBytes + request.dictionary.message().size() >= fullAt) {
                each.accept(request.encode(data, trust, resource));
                request = new ExportRequest();
            }
        }
        if (!request.samples.isEmpty()) {
            each.accept(request.encode(data, trust, resource));
        }
    }

    /** Backends know CPU time as a count of samples with a period, as OpenTelemetry's own profiler sends it. */
    private static boolean isInIntervals(ProfileData data) {
        return data.metric() == Metric.CPU;
    }

    /** Pyroscope takes one value in a sample, so those with the same stack and owner are added up. */
    private void add(Event event, long value) {
        if (value > 0) {
            Owner owner = owners.computeIfAbsent(new Attributed(event.origin(), event.flaw()), this::owner);
            long sum = samples.merge(new Identity(dictionary.stack(event.stack()), owner), value, Long::sum);
            sampleBytes += sum == value ? SAMPLE_BYTES + owner.attributes.size() : 0;
        }
    }

    private Owner owner(Attributed owner) {
        Origin origin = owner.origin;
        Map<String, ProtoWriter> all = new TreeMap<>();
        Map<String, String> labels = new HashMap<>(origin.labels());
        int link = takeLink(labels);
        labels.forEach((key, text) -> all.put(LabelKeys.escaped(key), value(text)));
        all.put(LabelKeys.THREAD_NAME, value(origin.threadName()));
        all.put(LabelKeys.THREAD_STATE, value(origin.state().name()));
        if (origin.threadId() > 0) {
            all.put(LabelKeys.THREAD_ID, value(origin.threadId()));
        }
        if (owner.flaw != Flaw.NONE) {
            all.put(LabelKeys.FLAW, value(owner.flaw.name()));
        }
        ProtoWriter indices = new ProtoWriter();
        all.forEach((key, value) -> indices.varint(dictionary.attribute(key, value)));
        return new Owner(indices, link);
    }

    /** Moves the ids from the labels to the table of links. Labels of those names that are no such ids stay. */
    private int takeLink(Map<String, String> labels) {
        String trace = labels.getOrDefault(TimedSpan.TRACE_ID, "");
        String span = labels.getOrDefault(TimedSpan.SPAN_ID, "");
        if (!TRACE_ID.matcher(trace).matches() || !SPAN_ID.matcher(span).matches()) {
            return 0;
        }
        labels.remove(TimedSpan.TRACE_ID);
        labels.remove(TimedSpan.SPAN_ID);
        return dictionary.link(HexFormat.of().parseHex(trace), HexFormat.of().parseHex(span));
    }

    private ProtoWriter encode(ProfileData data, String trust, Map<String, String> resource) {
        ProtoWriter scope = new ProtoWriter()
                .message(OWNER, new ProtoWriter().text(FIRST, "dev.sonde").text(SECOND, VERSION))
                .message(MEMBERS, profile(data, trust));
        return new ProtoWriter()
                .message(
                        REQUEST_RESOURCES,
                        new ProtoWriter().message(OWNER, resource(resource)).message(MEMBERS, scope))
                .message(REQUEST_DICTIONARY, dictionary.message());
    }

    private static ProtoWriter resource(Map<String, String> given) {
        Map<String, ProtoWriter> all = new TreeMap<>();
        all.put("process.pid", value(ProcessId.get()));
        all.put("process.runtime.version", value(Runtime.version().toString()));
        given.forEach((key, text) -> all.put(key, value(text)));
        ProtoWriter resource = new ProtoWriter();
        all.forEach((key, value) -> resource.message(
                RESOURCE_ATTRIBUTES, new ProtoWriter().text(FIRST, key).message(SECOND, value)));
        return resource;
    }

    private ProtoWriter profile(ProfileData data, String trust) {
        String unit = SampleTypes.unit(data.metric());
        byte[] id = new byte[16];
        ThreadLocalRandom.current().nextBytes(id);
        ProtoWriter profile = new ProtoWriter()
                .message(
                        PROFILE_TYPE,
                        isInIntervals(data) ? type("samples", "count") : type(SampleTypes.name(data.metric()), unit));
        ProtoWriter sample = new ProtoWriter();
        samples.forEach((identity, value) -> profile.message(
                PROFILE_SAMPLES,
                sample.clear()
                        .number(SAMPLE_STACK, identity.stack)
                        .message(SAMPLE_ATTRIBUTES, identity.owner.attributes)
                        .number(SAMPLE_LINK, identity.owner.link)
                        .message(SAMPLE_VALUES, new ProtoWriter().varint(value))));
        return profile.fixed64(PROFILE_TIME, Instant.EPOCH.until(data.start(), ChronoUnit.NANOS))
                .number(PROFILE_DURATION, data.duration().toNanos())
                .message(PROFILE_PERIOD_TYPE, type(SampleTypes.period(data.metric()), unit))
                .number(PROFILE_PERIOD, data.interval())
                .bytes(PROFILE_ID, id)
                .message(
                        PROFILE_ATTRIBUTES,
                        new ProtoWriter().varint(dictionary.attribute("sonde.trust", value(trust))));
    }

    private ProtoWriter type(String name, String unit) {
        return new ProtoWriter().number(FIRST, dictionary.string(name)).number(SECOND, dictionary.string(unit));
    }
}
