package dev.sonde.model;

import dev.sonde.sample.Metric;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/** Writes quantities for people, the same in every locale. */
public final class Units {
    private Units() {}

    public static boolean isInBytes(Metric metric) {
        return Metrics.isOfHeap(metric) || Metrics.isNativeMemory(metric);
    }

    /** A weight or an interval of this metric. */
    public static String weight(Metric metric, long weight) {
        return Metrics.isTime(metric) ? time(weight) : isInBytes(metric) ? bytes(weight) : count(weight);
    }

    /** What this metric's weights are, for the heading of a column. */
    public static String noun(Metric metric) {
        return Metrics.isTime(metric) ? "time" : isInBytes(metric) ? "size" : "count";
    }

    /** A time to three digits or to the second, such as {@code 1.25 ms}. */
    public static String time(long nanos) {
        return scaled((double) nanos, 1000, "ns", "us", "ms", "s");
    }

    /** A size to three digits, such as {@code 1.25 MB}. As in the JVM's flags, a kilobyte is 1,024 bytes. */
    public static String bytes(long bytes) {
        return scaled((double) bytes, 1024, "B", "kB", "MB", "GB", "TB");
    }

    private static String scaled(double amount, int step, String... units) {
        double value = amount;
        int unit = 0;
        for (; Math.abs(value) >= step - 0.5 && unit < units.length - 1; unit++) {
            value /= step;
        }
        double scale = Math.abs(value) < 10 ? 100 : Math.abs(value) < 100 ? 10 : 1;
        double rounded = Math.round(value * scale) / scale;
        return (rounded == Math.rint(rounded) ? Long.toString((long) rounded) : Double.toString(rounded))
                + ' '
                + units[unit];
    }

    /** A share from 0 to 1, such as {@code 12.5%}. A suite asks thousands of times, too often for a Formatter. */
    public static String percent(double share) {
        return points(share).concat("%");
    }

    /** The same without its sign. */
    public static String points(double share) {
        long tenths = Math.round(Math.abs(share) * 1000);
        return (share < 0 && tenths > 0 ? "-" : "") + tenths / 10 + '.' + tenths % 10;
    }

    /** What {@link Instant#toString} gives before the Z. That takes 10 ms to set up its formatter. */
    public static String utc(Instant instant) {
        LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
        return time + (time.getSecond() == 0 && time.getNano() == 0 ? ":00" : "");
    }

    /** A count, such as {@code 12,000}. */
    public static String count(long count) {
        StringBuilder text = new StringBuilder().append(count);
        for (int at = text.length() - 3; at > (count < 0 ? 1 : 0); at -= 3) {
            text.insert(at, ',');
        }
        return text.toString();
    }
}
