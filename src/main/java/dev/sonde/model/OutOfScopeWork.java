package dev.sonde.model;

import dev.sonde.sample.Metric;
import java.util.List;

/**
 * The program's work that ran outside a recorded task, and in no other task either.
 *
 * @param share of the {@link #measure} of the task and this work together; 0 where it is too little to mean anything
 * @param where the kinds of thread that it ran on, with their amounts
 */
public record OutOfScopeWork(double share, String where) {
    public static final OutOfScopeWork NONE = new OutOfScopeWork(0, "");

    /** The form in which every format saves them: the share, a space and the place. {@link #NONE} gives nothing. */
    public List<String> saved() {
        return isNone() ? List.of() : List.of(share + " " + where);
    }

    /** A record's own {@code equals} takes 15 ms to link. */
    private boolean isNone() {
        return share == 0 && where.isEmpty();
    }

    /** Reads what {@link #saved} gives, or throws a {@link NumberFormatException}. */
    public static OutOfScopeWork parse(String saved) {
        int space = saved.indexOf(' ');
        double share = Double.parseDouble(saved.substring(0, Math.max(0, space)));
        if (share >= 0 && share <= 1) {
            return new OutOfScopeWork(share, saved.substring(space + 1));
        }
        throw new NumberFormatException("not a share");
    }

    /** What holds for two profiles together: they are no more in scope than the worse of them. */
    public OutOfScopeWork orLarger(OutOfScopeWork other) {
        return isNone() || other.share > share ? other : this;
    }

    /** What this work is measured by in a profile of this metric. */
    public static String measure(Metric metric) {
        return switch (metric) {
            case CPU, WALL -> "CPU time";
            case ALLOC, LIVE -> "allocation";
            case LOCK -> "waiting for locks";
            case NATIVEMEM, NATIVELIVE -> "native allocation";
            default -> metric.toString();
        };
    }
}
