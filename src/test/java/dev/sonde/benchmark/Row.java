package dev.sonde.benchmark;

import java.util.Locale;
import java.util.function.ToDoubleFunction;

/** A line of the table, in Markdown. */
record Row(String figure, String sonde, String peer, String goal) {
    static final String HEADING =
            new Row("Figure", "Sonde", "async-profiler", "Goal") + "\n" + new Row("---", "---:", "---:", "---");

    static Row of(String figure, String format, ToDoubleFunction<Profiler> value, String goal) {
        return new Row(
                figure,
                String.format(Locale.ROOT, format, value.applyAsDouble(Profiler.SONDE)),
                String.format(Locale.ROOT, format, value.applyAsDouble(Profiler.ASYNC_PROFILER)),
                goal);
    }

    /** For what the peer does not have. */
    static Row alone(String figure, String format, double value, String goal) {
        return new Row(figure, String.format(Locale.ROOT, format, value), "", goal);
    }

    @Override
    public String toString() {
        return "| %-50s | %10s | %14s | %-14s |".formatted(figure, sonde, peer, goal);
    }
}
