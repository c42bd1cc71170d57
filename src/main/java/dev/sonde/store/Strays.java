package dev.sonde.store;

/**
 * The program's work that ran outside a recorded task, and in no other task either.
 *
 * @param share of the CPU time of the task and the strays together; 0 where it is too little to mean anything
 * @param where the kinds of thread that it ran on, with their times
 */
public record Strays(double share, String where) {
    public static final Strays NONE = new Strays(0, "");
}
