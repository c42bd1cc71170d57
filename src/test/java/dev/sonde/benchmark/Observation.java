package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a workload printed, and what a profiler saw of its thread.
 *
 * @param stacks collapsed lines
 */
record Observation(String out, List<String> stacks, long nanosPerUnit) {
    private static final Pattern OWN_THREAD = Pattern.compile("\\[" + OwnThread.NAME + "( tid=\\d+)?][; ]");

    static Observation of(Profiler profiler, Duration interval, Jvm workload) {
        Jvm.Result result = profiler.addTo(workload, interval).run().succeeded();
        return parse(result.out(), result.file(Profiler.FILE), profiler.nanosPerUnit(interval));
    }

    /** For a workload that runs the profilers itself, and prints what it found. */
    static Observation of(Jvm workload) {
        return new Observation(workload.run().succeeded().out(), List.of(), 1);
    }

    static Observation parse(String out, String collapsed, long nanosPerUnit) {
        List<String> stacks = collapsed
                .lines()
                .filter(line -> OWN_THREAD.matcher(line).lookingAt())
                .toList();
        if (stacks.isEmpty()) {
            throw new IllegalStateException("The profile has no sample of the workload's thread.");
        }
        return new Observation(out, stacks, nanosPerUnit);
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
        String frame = ';' + type.getName() + '.' + method;
        return nanosIn(stacks.stream()
                .filter(line -> line.contains(frame + ';') || line.contains(frame + ' '))
                .toList());
    }

    private double nanosIn(List<String> lines) {
        return lines.stream()
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))) * nanosPerUnit)
                .sum();
    }
}
