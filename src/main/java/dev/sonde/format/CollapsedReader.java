package dev.sonde.format;

import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import dev.sonde.store.Flaw;
import dev.sonde.store.Frame;
import dev.sonde.store.Origin;
import dev.sonde.store.Provenance;
import dev.sonde.store.Stack;
import dev.sonde.store.StackTable;
import dev.sonde.store.Units;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads collapsed text. Each line becomes one sample, whose count is the line's. */
final class CollapsedReader {
    private static final Pattern JAVA_METHOD =
            Pattern.compile("([^\\[(:]+)\\.(<init>|<clinit>|\\p{javaJavaIdentifierStart}[^.(:]*)");
    private static final Pattern LIBRARY = Pattern.compile(".*\\.so(\\.\\d+)*");

    private final StackTable stacks = new StackTable(Integer.MAX_VALUE);
    private final Map<String, Frame> frames = new HashMap<>();
    private final List<Event> events = new ArrayList<>();
    private final Lines lines;
    private final long interval;
    private long total;

    private CollapsedReader(Lines lines, long interval) {
        this.lines = lines;
        this.interval = interval;
    }

    /** @param first the line that was read already, or null if there is none */
    static Dataset read(@Nullable String first, Lines lines, Metric metric) throws IOException {
        long interval = switch (metric) {
            case CPU, WALL -> Duration.ofMillis(10).toNanos();
            case ALLOC, LIVE, LOCK -> 1;
        };
        CollapsedReader reader = new CollapsedReader(lines, interval);
        for (String line = first; line != null; line = lines.next()) {
            reader.add(line);
        }
        String note = "Read from collapsed text, which holds no interval, threads, kinds of frame or losses: a count is"
                + " taken as " + Units.weight(metric, interval) + ", and a Java method as compiled.";
        List<String> warnings = first == null ? List.of("The file is empty.") : List.of();
        Provenance provenance = new Provenance(Map.of(), warnings, List.of(note));
        return new Dataset(metric, interval, Instant.EPOCH, Duration.ZERO, reader.events, provenance);
    }

    static boolean isStack(String line) {
        return countStart(line) > 0;
    }

    static IOException notAStack(String line, Lines lines) {
        return lines.error(
                "expected frames, a space and a whole number, as in 'main;work 12', but found " + Lines.quote(line));
    }

    /** Where the count begins, or -1 if the line ends in none. */
    private static int countStart(String line) {
        int start = line.length();
        while (start > 0 && line.charAt(start - 1) >= '0' && line.charAt(start - 1) <= '9') {
            start--;
        }
        return start > 0 && start < line.length() && Character.isWhitespace(line.charAt(start - 1)) ? start : -1;
    }

    private void add(String line) throws IOException {
        int countStart = countStart(line);
        Stack stack = null;
        Flaw flaw = Flaw.NONE;
        for (String piece : line.substring(0, Math.max(0, countStart)).split(";", -1)) {
            if (!piece.isBlank()) {
                Frame frame = frames.computeIfAbsent(piece.strip(), CollapsedReader::frame);
                stack = stacks.call(stack, frame);
                flaw = switch (frame.name()) {
                    case "[truncated]" -> Flaw.TRUNCATED;
                    case "[too many stacks]" -> Flaw.FOLDED;
                    default -> flaw;
                };
            }
        }
        if (stack == null) {
            throw notAStack(line, lines);
        }
        try {
            long count = Long.parseLong(line.substring(countStart));
            long weight = Math.multiplyExact(count, interval);
            total = Math.addExact(total, weight);
            if (count > 0) {
                events.add(new Event(stack, weight, interval == 1 ? 1 : count, 0, Origin.UNKNOWN, flaw));
            }
        } catch (NumberFormatException | ArithmeticException _) {
            throw lines.error("the count " + Lines.quote(line.substring(countStart))
                    + " makes the total too large. A count is a number of intervals, not of nanoseconds");
        }
    }

    private static Frame frame(String name) {
        if (name.startsWith("[") && name.endsWith("]")) {
            return Frame.function(name, Kind.STUB);
        }
        Matcher java = JAVA_METHOD.matcher(name);
        return java.matches() && !LIBRARY.matcher(name).matches()
                ? Frame.method(java.group(1), java.group(2), "", Frame.NO_LINE, Kind.COMPILED)
                : Frame.function(name, Kind.NATIVE);
    }
}
