package dev.sonde.store;

import dev.sonde.sample.Metric;
import java.util.Locale;

/** Writes quantities for people, the same in every locale. */
public final class Units {
    private Units() {}

    /** A weight or an interval of this metric. */
    public static String weight(Metric metric, long weight) {
        return switch (metric) {
            case CPU, WALL -> time(weight);
        };
    }

    /** What this metric's weights are, for the heading of a column. */
    public static String noun(Metric metric) {
        return switch (metric) {
            case CPU, WALL -> "time";
        };
    }

    /** A time to three digits or to the second, such as {@code 1.25 ms}. */
    public static String time(long nanos) {
        String[] units = {"ns", "us", "ms", "s"};
        double value = nanos;
        int unit = 0;
        for (; Math.abs(value) >= 999.5 && unit < units.length - 1; unit++) {
            value /= 1000;
        }
        double scale = Math.abs(value) < 10 ? 100 : Math.abs(value) < 100 ? 10 : 1;
        double rounded = Math.round(value * scale) / scale;
        return (rounded == Math.rint(rounded) ? Long.toString((long) rounded) : Double.toString(rounded))
                + ' '
                + units[unit];
    }

    /** A share from 0 to 1, such as {@code 12.5%}. */
    public static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    /** A count, such as {@code 12,000}. */
    public static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }
}
