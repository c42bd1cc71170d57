package dev.sonde.config;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.OptionalLong;

/** Times and sizes as users write them: a number and a unit. */
public final class Quantities {
    private static final List<String> TIMES = List.of("h", "m", "s", "ms", "us", "ns");
    private static final long[] NANOS = {3_600_000_000_000L, 60_000_000_000L, 1_000_000_000, 1_000_000, 1_000, 1};
    private static final List<String> SIZES = List.of("g", "m", "k", "");
    private static final long[] BYTES = {1 << 30, 1 << 20, 1 << 10, 1};

    private static final long[] THOUSANDS = {1_000_000_000, 1_000_000, 1000, 1};

    private Quantities() {}

    /** Reads a time such as {@code 10ms}. An error calls it by the name. */
    public static Duration time(String name, String value) {
        String text = value.toLowerCase(Locale.ROOT).replace('µ', 'u').replace('μ', 'u');
        OptionalLong nanos = amount(text, TIMES, NANOS);
        if (nanos.isEmpty()) {
            throw new IllegalArgumentException("For the " + name + ", '" + value
                    + "' is not a time. Give a number and a unit (ns, us, ms, s, m or h), such as 10ms.");
        }
        return Duration.ofNanos(nanos.getAsLong());
    }

    /** Reads a size such as {@code 512k}. An error calls it by the name. */
    public static long size(String name, String value) {
        String text = value.toLowerCase(Locale.ROOT);
        int end = text.length() - (text.endsWith("ib") ? 2 : text.endsWith("b") ? 1 : 0);
        return amount(text.substring(0, end), SIZES, BYTES)
                .orElseThrow(() -> new IllegalArgumentException("For the " + name + ", '" + value
                        + "' is not a size. Give a number of bytes, perhaps with k, m or g, such as 512k."));
    }

    /** Reads a number such as {@code 10k}, which is 10,000. An error calls it by the name. */
    static long count(String name, String value) {
        return amount(value.toLowerCase(Locale.ROOT), SIZES, THOUSANDS)
                .orElseThrow(() -> new IllegalArgumentException("For the " + name + ", '" + value
                        + "' is not a number of events. Give one such as 100, 10k or 1m."));
    }

    private static OptionalLong amount(String text, List<String> units, long[] factors) {
        int digits = 0;
        while (digits < text.length() && "-.0123456789".indexOf(text.charAt(digits)) >= 0) {
            digits++;
        }
        int unit = units.indexOf(text.substring(digits).strip());
        try {
            return unit < 0
                    ? OptionalLong.empty()
                    : OptionalLong.of(Math.round(Double.parseDouble(text.substring(0, digits)) * factors[unit]));
        } catch (NumberFormatException e) {
            return OptionalLong.empty();
        }
    }

    static String exactTime(long nanos) {
        return exact(nanos, TIMES, NANOS);
    }

    static String exactSize(long bytes) {
        return exact(bytes, SIZES, BYTES);
    }

    /** In the largest unit that loses nothing. */
    private static String exact(long amount, List<String> units, long[] factors) {
        int unit = 0;
        while (amount % factors[unit] != 0) {
            unit++;
        }
        return amount / factors[unit] + units.get(unit);
    }
}
