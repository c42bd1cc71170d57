package dev.sonde.benchmark;

import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Native;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;
import java.util.stream.IntStream;
import one.profiler.AsyncProfiler;

/** How much a loop of small calls of malloc and free is slowed, at the default interval. */
public final class MallocCost implements Figure {
    private static final long CALLS = 5_000_000;

    private static final String LIBRARY = """
            #include <stdlib.h>
            long loop(long calls) {
                for (long i = 0; i < calls; i++) { void *volatile block = malloc(32 + i % 64); free(block); }
                return calls;
            }
            """;

    /** Takes a profiler, a metric and a number of threads. Prints the slowdown while it records, and after. */
    public static void main(String[] arguments) throws IOException {
        LongUnaryOperator loop = Native.of(LIBRARY).function("loop");
        int threads = Integer.parseInt(arguments[2]);
        double plain = fastest(loop, threads);
        double slowed;
        if (Profiler.valueOf(arguments[0]) == Profiler.SONDE) {
            try (var _ = Sonde.start(Settings.parse(arguments[1]))) {
                slowed = fastest(loop, threads);
            }
        } else {
            // It finds leaks only from a file of all calls of free.
            String output = arguments[1].equals("nativelive") ? "jfr,file=/dev/null" : "nofree";
            AsyncProfiler.getInstance().execute("start,nativemem=512k," + output);
            slowed = fastest(loop, threads);
            AsyncProfiler.getInstance().stop();
        }
        System.out.println(slowed / plain + " " + fastest(loop, threads) / plain);
    }

    private static double fastest(LongUnaryOperator loop, int threads) {
        long least = Long.MAX_VALUE;
        for (int round = 0; round < 5; round++) {
            long start = System.nanoTime();
            var _ = IntStream.range(0, threads)
                    .parallel()
                    .mapToLong(_ -> loop.applyAsLong(CALLS))
                    .sum();
            least = Math.min(least, System.nanoTime() - start);
        }
        return (double) least;
    }

    @Override
    public List<Row> measure(Lab lab) {
        List<Row> rows = new ArrayList<>();
        for (String metric : List.of("nativemem", "nativelive")) {
            for (String threads : List.of("1", "2")) {
                var trials = lab.inTurns(
                        3,
                        profiler -> Jvm.of(MallocCost.class, profiler.name(), metric, threads)
                                .run()
                                .succeeded()
                                .out()
                                .strip()
                                .split(" ", -1));
                String figure = "malloc and free, " + metric + ", threads " + threads;
                rows.add(Row.of(
                        figure,
                        "%.2f times",
                        trials.median(ratios -> Double.parseDouble(ratios[0])),
                        "below the peer"));
                rows.add(Row.of(
                        "  after the stop", "%.2f times", trials.median(ratios -> Double.parseDouble(ratios[1])), "1"));
            }
        }
        return rows;
    }
}
