package dev.sonde.jmh;

import dev.sonde.Profile;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Sample;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells what JMH timed from its set-up and tear-down, which run inside an iteration too. */
final class MeasuredSamples {
    /** The loop that JMH generates around a benchmark's method. */
    private static final Pattern LOOP = Pattern.compile("(.+)_[a-z]+_jmhStub");

    private MeasuredSamples() {}

    /** Other threads, such as the collector's or a pool's, count while the loop ran. */
    static Profile of(Profile iteration) {
        List<Instant> times = iteration
                .samples()
                .filter(MeasuredSamples::isInLoop)
                .map(Sample::time)
                .sorted()
                .toList();
        return iteration.filter(sample -> sample.threadName().contains("-jmh-worker-")
                ? isInLoop(sample)
                : !times.isEmpty()
                        && !sample.time().isBefore(times.getFirst())
                        && !sample.time().isAfter(times.getLast()));
    }

    /** The loop also calls the set-up of each invocation. */
    private static boolean isInLoop(Sample sample) {
        List<CallFrame> frames = sample.frames();
        for (int i = frames.size() - 1; i >= 0; i--) {
            Matcher loop = LOOP.matcher(frames.get(i).methodName());
            if (loop.matches()) {
                return i == 0 || isTimed(frames.get(i - 1), loop.group(1));
            }
        }
        return frames.getLast().name().equals("[truncated]");
    }

    private static boolean isTimed(CallFrame callee, String benchmark) {
        String type = callee.className();
        return callee.methodName().equals(benchmark)
                || type.isEmpty()
                || type.startsWith("org.openjdk.jmh.infra.")
                || type.startsWith("java.");
    }
}
