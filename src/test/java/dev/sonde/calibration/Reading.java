package dev.sonde.calibration;

import dev.sonde.sample.Metric;
import java.util.Locale;

/**
 * What a profile says of one phase's share, or of the total as a part of the true one, beside the truth.
 *
 * @param subject a phase, {@link #TOTAL}, {@link #SPANS} or {@link #HOLDERS}
 * @param margin what the profile claims at 95%, or 0 if it claims nothing
 * @param biased the part of the profile's samples that it does not call exact; for a total, with the lost ones
 */
record Reading(long seed, Metric metric, String subject, double truth, double found, double margin, double biased) {
    static final String TOTAL = "total";

    /** The share of the wall time that was in slow spans. */
    static final String SPANS = "spans";

    /** The share of the waiting that the holder of the monitor caused. */
    static final String HOLDERS = "holders";

    /** A total may always be off by this much. */
    private static final double TOLERANCE = 0.02;

    static Reading parse(String line) {
        String[] words = line.split(" ", -1);
        return new Reading(
                Long.parseLong(words[0]),
                Metric.valueOf(words[1]),
                words[2],
                Double.parseDouble(words[3]),
                Double.parseDouble(words[4]),
                Double.parseDouble(words[5]),
                Double.parseDouble(words[6]));
    }

    boolean isTotal() {
        return subject.equals(TOTAL);
    }

    double error() {
        return Math.abs(found - truth);
    }

    boolean isWithinMargin() {
        return error() <= Math.max(margin, isTotal() ? TOLERANCE : 0);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%d %s %s %.4f %.4f %.4f %.2f",
                seed,
                metric.name(),
                subject,
                truth,
                found,
                margin,
                biased);
    }
}
