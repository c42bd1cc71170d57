package dev.sonde.codec.html;

import dev.sonde.io.FileErrors;
import dev.sonde.io.LineReader;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.InputLimits;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.SavedSpans;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads what {@link EmbeddedWriter} writes, and what it wrote in every earlier release. */
public final class EmbeddedReader {
    private interface RowReader {
        void read(String row) throws IOException;
    }

    private final Map<Loss, Long> losses = new EnumMap<>(Loss.class);
    private final List<String> warnings = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final List<String> strings = new ArrayList<>();
    private final List<Frame> frames = new ArrayList<>();
    private final List<Stack> stacks = new ArrayList<>();
    private final List<Origin> origins = new ArrayList<>();
    private final List<Event> events = new ArrayList<>();
    private final StackTable table = new StackTable(Integer.MAX_VALUE);
    private final LineReader lines;
    private OutOfScopeWork outOfScope = OutOfScopeWork.NONE;
    private int[] depths = new int[64];
    private long previousTime;
    private long total;

    private EmbeddedReader(LineReader lines) {
        this.lines = lines;
    }

    /** Reads from the line after the opening tag. */
    public static ProfileData read(LineReader lines) throws IOException {
        return new EmbeddedReader(lines).dataset();
    }

    private ProfileData dataset() throws IOException {
        long version = atLeast(1, number(value("sonde-profile")), "the version");
        if (version > EmbeddedWriter.VERSION) {
            throw lines.error("a newer Sonde saved it, in version " + version + " of the format, and this one reads up"
                    + " to version " + EmbeddedWriter.VERSION + ". Upgrade Sonde");
        }
        Metric metric = constant(Metric.class, value("metric"));
        long interval = atLeast(1, number(value("interval")), "the interval");
        Instant start = parse(value("start"), Instant::parse, "a time");
        Duration duration = parse(value("duration"), EmbeddedReader::duration, "a duration");
        section("losses", this::loss);
        section("warnings", row -> warnings.add(text(row)));
        section("notes", row -> notes.add(text(row)));
        section(
                "strays",
                row -> outOfScope = parse(text(row), OutOfScopeWork::parse, "a share from 0 to 1 and a place"));
        List<String> own = new ArrayList<>();
        List<String> spans = new ArrayList<>();
        if (version >= 2) {
            section("own", row -> own.add(text(row)));
            section("spans", row -> spans.add(text(row)));
        }
        section("strings", row -> strings.add(text(row)));
        section("frames", row -> frames.add(frame(numbers(row, 5))));
        section("stacks", row -> stacks.add(stack(numbers(row, 2))));
        section("origins", row -> origins.add(origin(row)));
        try {
            section("events", row -> events.add(event(numbers(row, 6), interval)));
            String last = line();
            if (!last.equals("end")) {
                throw expected("'end'", last);
            }
        } catch (IOException e) {
            if (events.isEmpty() || e instanceof InputLimits.ExceededException) {
                throw e;
            }
            warnings.add(FileErrors.keptBefore(e));
        }
        Provenance provenance = new Provenance(losses, warnings, notes, outOfScope, OwnCode.read(own));
        return SavedSpans.restored(new ProfileData(metric, interval, start, duration, events, provenance), spans);
    }

    /** Refuses what does not fit in nanoseconds, as no recording's duration does. */
    private static Duration duration(String text) {
        return Duration.ofNanos(Duration.parse(text).toNanos());
    }

    private void loss(String row) throws IOException {
        String[] fields = row.split(" ", -1);
        if (fields.length != 2) {
            throw expected("a reason and a weight", row);
        }
        losses.put(constant(Loss.class, fields[0]), atLeast(0, number(fields[1]), "a loss"));
    }

    private Frame frame(long[] row) throws IOException {
        String className = string(row[0]);
        String methodName = string(row[1]);
        if (row[3] != (int) row[3]) {
            throw expected("a line number", Long.toString(row[3]));
        }
        Kind kind = constant(Kind.class, string(row[4]));
        return className.isEmpty()
                ? Frame.function(methodName, kind).at((int) row[3], kind)
                : Frame.method(className, methodName, string(row[2]), (int) row[3], kind);
    }

    private Stack stack(long[] row) throws IOException {
        Stack caller = row[0] == 0 ? null : item(stacks, stacks.size() - row[0], "stack");
        int depth = row[0] == 0 ? 1 : depths[stacks.size() - (int) row[0]] + 1;
        InputLimits.DEPTH.check(depth);
        depths = stacks.size() < depths.length ? depths : Arrays.copyOf(depths, 2 * depths.length);
        depths[stacks.size()] = depth;
        return table.call(caller, item(frames, row[1], "frame"));
    }

    private Origin origin(String text) throws IOException {
        long[] row = numbers(text);
        if (row.length < 3 || row.length % 2 == 0) {
            throw expected("a thread's id, name and state, then pairs of labels", text);
        }
        Map<String, String> labels = new HashMap<>();
        for (int i = 3; i < row.length; i += 2) {
            labels.put(string(row[i]), string(row[i + 1]));
        }
        return new Origin(row[0], string(row[1]), constant(Thread.State.class, string(row[2])), Map.copyOf(labels));
    }

    private Event event(long[] row, long interval) throws IOException {
        long weight = atLeast(0, row[1] + interval, "a weight");
        total += weight;
        if (total < 0) {
            throw lines.error("the weights add up to more than a profile can hold");
        }
        previousTime += row[3];
        return new Event(
                item(stacks, row[0], "stack"),
                weight,
                atLeast(1, row[2], "a count"),
                previousTime,
                item(origins, row[4], "origin"),
                constant(Flaw.class, string(row[5])));
    }

    private void section(String name, RowReader rows) throws IOException {
        long count = atLeast(0, number(value(name)), "a number of rows");
        (name.equals("events") ? InputLimits.SAMPLES : InputLimits.STACKS).check(count);
        for (long left = count; left > 0; left--) {
            rows.read(line());
        }
    }

    private String value(String key) throws IOException {
        String line = line();
        if (!line.startsWith(key + ' ')) {
            throw expected("'" + key + "' and its value", line);
        }
        return line.substring(key.length() + 1);
    }

    private String line() throws IOException {
        String line = lines.next();
        if (line == null) {
            throw cutOff();
        }
        return line;
    }

    private long[] numbers(String row, int count) throws IOException {
        long[] numbers = numbers(row);
        if (numbers.length != count) {
            throw expected(count + " numbers", row);
        }
        return numbers;
    }

    private long[] numbers(String row) throws IOException {
        int count = 1;
        for (int at = row.indexOf(' '); at >= 0; at = row.indexOf(' ', at + 1)) {
            count++;
        }
        long[] numbers = new long[count];
        for (int i = 0, from = 0; i < count; i++) {
            int to = i == count - 1 ? row.length() : row.indexOf(' ', from);
            try {
                numbers[i] = Long.parseLong(row, from, to, 10);
            } catch (NumberFormatException _) {
                throw expected("a whole number", row.substring(from, to));
            }
            from = to + 1;
        }
        return numbers;
    }

    private long number(String text) throws IOException {
        return parse(text, Long::parseLong, "a whole number");
    }

    private String text(String row) throws IOException {
        return parse(row, QuotedText::unquote, "a string in quotes");
    }

    private <T> T parse(String text, Function<String, T> parser, String what) throws IOException {
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException _) {
            throw expected(what, text);
        }
    }

    private <E extends Enum<E>> E constant(Class<E> type, String name) throws IOException {
        try {
            return Enum.valueOf(type, name);
        } catch (IllegalArgumentException _) {
            throw damaged("this Sonde knows no " + type.getSimpleName() + " named " + LineReader.quote(name)
                    + ". If a newer one saved the file, upgrade");
        }
    }

    private String string(long index) throws IOException {
        return item(strings, index, "string");
    }

    private <T> T item(List<T> items, long index, String what) throws IOException {
        if (index < 0 || index >= items.size()) {
            throw damaged("there is no " + what + " number " + index);
        }
        return items.get((int) index);
    }

    private long atLeast(long least, long value, String what) throws IOException {
        if (value < least) {
            throw damaged(what + " must be at least " + least + ", not " + value);
        }
        return value;
    }

    private IOException expected(String what, String found) throws IOException {
        return damaged("expected " + what + ", but found " + LineReader.quote(found));
    }

    /** A whole page goes on after the profile, so a bad line with nothing after it is the stump of a good one. */
    private IOException damaged(String cause) throws IOException {
        IOException error = lines.error(cause);
        return lines.next() == null ? cutOff() : error;
    }

    private IOException cutOff() {
        return lines.error("the file is cut off in the middle of its profile");
    }
}
