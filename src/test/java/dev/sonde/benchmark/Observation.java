package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a workload printed, and what a profiler saw of it.
 *
 * @param stacks collapsed lines
 */
record Observation(String out, List<String> stacks, long nanosPerUnit) {
    static Observation of(Profiler profiler, Duration interval, Jvm workload) {
        return of(profiler, "cpu", interval, workload);
    }

    static Observation of(Profiler profiler, String metric, Duration interval, Jvm workload) {
        Jvm.Result result = profiler.addTo(workload, metric, interval).run().succeeded();
        return parse(result.out(), result.file(Profiler.FILE), profiler.nanosPerUnit(interval));
    }

    /** For a workload that runs the profilers itself, and prints what it found. */
    static Observation of(Jvm workload) {
        return new Observation(workload.run().succeeded().out(), List.of(), 1);
    }

    static Observation parse(String out, String collapsed, long nanosPerUnit) {
        return new Observation(out, collapsed.lines().toList(), nanosPerUnit);
    }

    /** What was seen of the threads whose names match. */
    Observation threads(String regex) {
        Pattern root = Pattern.compile("\\[(" + regex + ")( tid=\\d+)?][; ]");
        List<String> own =
                stacks.stream().filter(line -> root.matcher(line).lookingAt()).toList();
        if (own.isEmpty()) {
            throw new IllegalStateException("The profile has no sample of a thread named " + regex);
        }
        return new Observation(out, own, nanosPerUnit);
    }

    Observation workload() {
        return threads(OwnThread.NAME);
    }

    /** The number that the workload printed as {@code name=number}. */
    double printed(String name) {
        Matcher matcher = Pattern.compile("\\b" + name + "=(-?[\\d.]+)").matcher(out);
        if (!matcher.find()) {
            throw new IllegalStateException("The workload printed no " + name + ": " + out);
        }
        return Double.parseDouble(matcher.group(1));
    }

    double nanos() {
        return nanosIn(stacks);
    }

    double nanosUnder(Class<?> type, String method) {
        return nanos() * share(frames -> frames.contains(type.getName() + '.' + method));
    }

    /** The share of the time whose frames, root first, pass the test. */
    double share(Predicate<List<String>> test) {
        List<String> passing = stacks.stream()
                .filter(line -> test.test(
                        List.of(line.substring(0, line.lastIndexOf(' ')).split(";", -1))))
                .toList();
        return nanosIn(passing) / nanos();
    }

    private double nanosIn(List<String> lines) {
        return lines.stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))) * nanosPerUnit)
                .sum();
    }
}
