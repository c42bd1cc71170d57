package dev.sonde.codec.collapsed;

import dev.sonde.io.FileErrors;
import dev.sonde.io.LineReader;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.InputLimits;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads collapsed text. Each line becomes one sample, and a line that is no stack is skipped with a warning. */
public final class CollapsedReader {
    private static final long USUAL_INTERVAL = 10_000_000;

    /** Text with this many more bad lines than good ones is of some other kind, and is not read to its end. */
    private static final int MAX_EXCESS_LINES = 20;

    /** If so many lines at the start all end in two numbers, it is a differential file. */
    private static final int LOOK_AHEAD = 50;

    /** Weights with decimals are scaled until their total has so many units, which keeps their shares. */
    private static final double LEAST_TOTAL = 1e6;

    /** A frame of the last line, with where its name ends there. */
    private record Step(int end, Stack stack, Flaw flaw) {}

    private final StackTable stacks = new StackTable(Integer.MAX_VALUE);
    private final Map<String, Frame> frames = new HashMap<>();
    private final Map<String, Frame> types = new HashMap<>();
    private final List<Event> counts = new ArrayList<>();
    private final List<Step> steps = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private final LineReader lines;
    private final boolean inIntervals;
    private String previous = "";
    private @Nullable IOException firstFault;
    private boolean garbled;
    private long good;
    private long bad;
    private long sum;
    private final List<Double> fractions = new ArrayList<>();
    private boolean hasFractions;
    private boolean hasTwoColumns;

    private CollapsedReader(LineReader lines, Metric metric) {
        this.lines = lines;
        inIntervals = metric == Metric.CPU || metric == Metric.WALL;
    }

    /** Reads on after a first line that was read already, which is null if there is none. */
    public static ProfileData read(@Nullable String first, LineReader lines, Metric metric) throws IOException {
        CollapsedReader reader = new CollapsedReader(lines, metric);
        reader.readFrom(first);
        if (first == null) {
            reader.warnings.add("The file is empty.");
        }
        return reader.dataset(metric);
    }

    private void readFrom(@Nullable String first) throws IOException {
        try {
            hasTwoColumns = first != null && hasTwoColumns(first);
            for (String line = first; line != null && bad - good <= MAX_EXCESS_LINES; line = lines.next()) {
                if (!line.startsWith("# ")) {
                    add(CollapsedNames.withoutSignatures(line));
                }
            }
        } catch (InputLimits.ExceededException e) {
            throw lines.error(String.valueOf(e.getMessage()));
        } catch (IOException e) {
            if (good == 0) {
                throw e;
            }
            warnings.add(FileErrors.keptBefore(e));
        }
        if (firstFault != null && bad > good) {
            throw new IOException(firstFault.getMessage() + ". " + FileErrors.READABLE);
        }
        if (firstFault != null) {
            String others = bad == 1 ? "" : "; " + Units.count(bad) + " lines are skipped in all";
            warnings.add(Provenance.damaged(firstFault.getMessage() + others));
        }
    }

    private boolean hasTwoColumns(String first) throws IOException {
        if (countStart(beforeCount(first)) < 0) {
            return false;
        }
        List<String> next = lines.peek(LOOK_AHEAD);
        return !next.isEmpty() && next.stream().allMatch(line -> countStart(beforeCount(line)) > 0);
    }

    private static String beforeCount(String line) {
        return line.substring(0, Math.max(0, countStart(line))).stripTrailing();
    }

    private ProfileData dataset(Metric metric) {
        if (hasTwoColumns) {
            warnings.add(
                    "Each line ends in two numbers, as in a differential file. The second, which is the later profile, is read. For the earlier one, drop the last column.");
        }
        // No recording has this many samples, so these are nanoseconds, as async-profiler writes with 'total'.
        long interval = inIntervals && sum < Long.MAX_VALUE / USUAL_INTERVAL - good ? USUAL_INTERVAL : 1;
        double total = (double) sum
                + fractions.stream().mapToDouble(Double::doubleValue).sum();
        while (hasFractions && total * (double) interval < LEAST_TOTAL && interval < Long.MAX_VALUE / 10) {
            interval *= 10;
        }
        for (int i = 0; i < counts.size(); i++) {
            Event e = counts.get(i);
            long weight = e.weight() * interval + Math.round(fractions.get(i) * (double) interval);
            counts.set(
                    i,
                    new Event(
                            e.stack(),
                            weight,
                            interval == 1 ? 1 : Math.max(1, e.weight()),
                            0,
                            Origin.UNKNOWN,
                            e.flaw()));
        }
        String note = "Read from collapsed text, which holds no interval, threads or losses: a count is taken as "
                + Units.weight(metric, interval) + ", and a Java method as compiled unless it is marked.";
        Provenance provenance = new Provenance(Map.of(), warnings, List.of(note));
        return new ProfileData(metric, interval, Instant.EPOCH, Duration.ZERO, counts, provenance);
    }

    /** Where the count begins, or -1 if the line ends in none. It may have decimals. */
    private static int countStart(String line) {
        int start = digitsBefore(line, line.length());
        if (start > 0 && start < line.length() && line.charAt(start - 1) == '.') {
            start = digitsBefore(line, start - 1);
        }
        return start > 0 && start < line.length() && Character.isWhitespace(line.charAt(start - 1)) ? start : -1;
    }

    private static int digitsBefore(String line, int end) {
        int start = end;
        while (start > 0 && line.charAt(start - 1) >= '0' && line.charAt(start - 1) <= '9') {
            start--;
        }
        return start;
    }

    public static boolean isStack(String line) {
        return countStart(line) > 0;
    }

    private void add(String line) throws IOException {
        int countStart = countStart(line);
        int stackEnd = hasTwoColumns ? countStart(beforeCount(line)) : countStart;
        Step innermost = stackEnd < 0 ? null : stack(line, stackEnd);
        if (innermost == null) {
            skip("expected frames, a space and a number, as in 'main;work 12', but found " + LineReader.quote(line));
            return;
        }
        try {
            int point = line.indexOf('.', countStart);
            long count =
                    point == countStart ? 0 : Long.parseLong(line, countStart, point < 0 ? line.length() : point, 10);
            double fraction = point < 0 ? 0 : Double.parseDouble(line.substring(point));
            sum = Math.addExact(sum, count);
            if (count > 0 || fraction > 0) {
                hasFractions |= fraction > 0;
                fractions.add(fraction);
                counts.add(new Event(innermost.stack, count, 1, 0, Origin.UNKNOWN, innermost.flaw));
            }
            InputLimits.SAMPLES.check(++good);
        } catch (NumberFormatException | ArithmeticException _) {
            skip("the count " + LineReader.quote(line.substring(countStart)) + " makes the total too large");
        }
        if (!garbled && line.indexOf('\uFFFD') >= 0) {
            garbled = true;
            warnings.add(Provenance.damaged(
                    lines.error("some bytes of a name are not UTF-8").getMessage() + ", and are replaced"));
        }
    }

    private void skip(String cause) {
        firstFault = bad++ == 0 ? lines.error(cause) : firstFault;
    }

    /** Lines are mostly sorted, so it goes on from the callers that this one shares with the last. */
    private @Nullable Step stack(String line, int end) throws IOException {
        int same = 0;
        while (same < end && same < previous.length() && line.charAt(same) == previous.charAt(same)) {
            same++;
        }
        while (!steps.isEmpty() && (steps.getLast().end >= same || line.charAt(steps.getLast().end) != ';')) {
            steps.removeLast();
        }
        previous = line;
        for (int from = steps.isEmpty() ? 0 : steps.getLast().end + 1; from < end; ) {
            int semicolon = line.indexOf(';', from);
            int to = semicolon < 0 ? end - 1 : semicolon;
            String name = line.substring(from, to).strip();
            if (!name.isEmpty()) {
                InputLimits.NAME.check(name.length());
                call(to, semicolon < 0 && !inIntervals ? type(name) : frame(name));
            }
            from = to + 1;
        }
        return steps.isEmpty() ? null : steps.getLast();
    }

    private Frame frame(String name) {
        return frames.computeIfAbsent(name, CollapsedNames::frame);
    }

    private Frame type(String name) {
        return types.computeIfAbsent(name, CollapsedNames::innermostOfEvent);
    }

    private void call(int end, Frame frame) throws IOException {
        Step caller = steps.isEmpty() ? null : steps.getLast();
        Flaw flaw = switch (frame.name()) {
            case "[truncated]" -> Flaw.TRUNCATED;
            case "[too many stacks]" -> Flaw.FOLDED;
            default -> caller == null ? Flaw.NONE : caller.flaw;
        };
        steps.add(new Step(end, stacks.call(caller == null ? null : caller.stack, frame), flaw));
        InputLimits.DEPTH.check(steps.size());
        InputLimits.STACKS.check(stacks.size());
    }
}
