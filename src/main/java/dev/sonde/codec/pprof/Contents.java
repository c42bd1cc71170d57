package dev.sonde.codec.pprof;

import dev.sonde.codec.protobuf.ProtoReader;
import dev.sonde.codec.protobuf.ProtoStream;
import dev.sonde.codec.protobuf.ProtoWriter;
import dev.sonde.model.InputLimits;
import dev.sonde.model.Units;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A file's fields, with their references still numbers: they may come in any order, and Go puts its strings last. */
final class Contents {
    /** @param lines innermost first, each by field */
    record Location(long mapping, long address, List<long[]> lines) {}

    /** Large enough that the collector does not move them. */
    private static final int BATCH_BYTES = 4_000_000;

    final List<long[]> types = new ArrayList<>();
    final Map<Long, long[]> mappings = new HashMap<>();
    final Map<Long, long[]> functions = new HashMap<>();
    final Map<Long, Location> locations = new HashMap<>();

    /** Messages that hold nothing but samples. */
    final Queue<byte[]> batches = new ArrayDeque<>();

    long[] periodType = new long[Schema.TYPE_UNIT + 1];
    long period;
    long time;
    long duration;
    long defaultType;

    private final List<String> strings = new ArrayList<>();
    private final List<Long> comments = new ArrayList<>();
    private final ProtoWriter batch = new ProtoWriter();
    private long samples;
    private long entries;
    private @Nullable String fault;

    private Contents() {}

    /** Reads up to the end, or up to the first damage. */
    static Contents read(InputStream in) throws InputLimits.ExceededException {
        Contents contents = new Contents();
        ProtoStream fields = new ProtoStream(in);
        try {
            while (fields.next()) {
                contents.add(fields);
            }
        } catch (InputLimits.ExceededException e) {
            throw e;
        } catch (IOException e) {
            contents.damaged("at byte " + Units.count(fields.fieldStart()) + " of the profile, " + e.getMessage());
        }
        contents.batches.add(contents.batch.toBytes());
        return contents;
    }

    private void add(ProtoStream in) throws IOException {
        if (in.field() != Schema.SAMPLE) {
            InputLimits.STACKS.check(++entries);
        }
        switch (in.field()) {
            case Schema.SAMPLE -> addSample(in.bytes());
            case Schema.SAMPLE_TYPE -> types.add(numbers(in, Schema.TYPE_UNIT));
            case Schema.MAPPING -> put(mappings, numbers(in, Schema.MAPPING_FILE));
            case Schema.FUNCTION -> put(functions, numbers(in, Schema.FUNCTION_FILE));
            case Schema.LOCATION -> addLocation(new ProtoReader(in.bytes()));
            case Schema.STRING -> {
                String text = new String(in.bytes(), StandardCharsets.UTF_8);
                InputLimits.NAME.check(text.length());
                strings.add(text);
            }
            case Schema.TIME -> {
                if (time != 0) {
                    throw new IOException("a second profile begins. Give convert the profiles as files of their own");
                }
                time = in.number();
            }
            case Schema.DURATION -> duration = Math.max(0, in.number());
            case Schema.PERIOD_TYPE -> periodType = numbers(in, Schema.TYPE_UNIT);
            case Schema.PERIOD -> period = Math.max(0, in.number());
            case Schema.DEFAULT_TYPE -> defaultType = in.number();
            case Schema.COMMENT -> addComments(in);
            default -> {}
        }
    }

    private static long[] numbers(ProtoStream in, int lastField) throws IOException {
        return new ProtoReader(in.bytes()).numbersUpTo(lastField);
    }

    private static void put(Map<Long, long[]> table, long[] entry) throws IOException {
        if (table.putIfAbsent(entry[Schema.ID], entry) != null) {
            throw new IOException("the id " + entry[Schema.ID] + " is given twice");
        }
    }

    private void addSample(byte[] sample) throws IOException {
        InputLimits.SAMPLES.check(++samples);
        if (batch.bytes(Schema.SAMPLE, sample).size() >= BATCH_BYTES) {
            batches.add(batch.toBytes());
            batch.clear();
        }
    }

    private void addLocation(ProtoReader in) throws IOException {
        long id = 0;
        long mapping = 0;
        long address = 0;
        List<long[]> lines = new ArrayList<>(1);
        while (in.next()) {
            switch (in.field()) {
                case Schema.ID -> id = in.number();
                case Schema.LOCATION_MAPPING -> mapping = in.number();
                case Schema.LOCATION_ADDRESS -> address = in.number();
                case Schema.LOCATION_LINE -> lines.add(in.message().numbersUpTo(Schema.LINE_NUMBER));
                default -> {}
            }
            InputLimits.DEPTH.check(lines.size());
        }
        if (locations.putIfAbsent(id, new Location(mapping, address, lines)) != null) {
            throw new IOException("the id " + id + " is given twice");
        }
    }

    private void addComments(ProtoStream in) throws IOException {
        if (in.isNumber()) {
            comments.add(in.number());
        } else {
            ProtoReader packed = new ProtoReader(
                    new ProtoWriter().bytes(Schema.COMMENT, in.bytes()).toBytes());
            packed.next();
            packed.numbers(comments::add);
        }
    }

    List<String> comments() {
        return comments.stream().map(this::string).toList();
    }

    /** Empty, and noted as damage, if the table ends before it. */
    String string(long index) {
        if (index >= 0 && index < strings.size()) {
            return strings.get((int) index);
        }
        if (index != 0 && fault == null) {
            damaged("string " + index + " is missing from its table of " + Units.count(strings.size()));
        }
        return "";
    }

    /** Only the first is kept, since the others tend to follow from it. */
    void damaged(String placeAndCause) {
        fault = fault == null ? placeAndCause : fault;
    }

    @Nullable
    String fault() {
        return fault;
    }
}
