package dev.sonde.store;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Writes quantities for people, the same in every locale. */
public final class Units {
    private static final MathContext THREE_DIGITS = new MathContext(3);

    private Units() {}

    /** A time to three digits, such as {@code 1.25 ms}. */
    public static String time(long nanos) {
        String[] units = {"ns", "us", "ms", "s"};
        BigDecimal value = BigDecimal.valueOf(nanos).round(THREE_DIGITS);
        int unit = Math.min((value.precision() - value.scale() - 1) / 3, units.length - 1);
        return value.movePointLeft(3 * unit).stripTrailingZeros().toPlainString() + ' ' + units[unit];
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
