package dev.sonde.model;

import java.io.IOException;

/** What the readers of files refuse, so that no input takes unbounded time or memory. */
public enum InputLimits {
    DEPTH(100_000, "frames in a stack"),
    NAME(1 << 20, "characters in a name"),
    LINE(32 << 20, "characters in a line"),
    SAMPLES(50_000_000, "samples"),
    STACKS(100_000_000, "frames in all distinct stacks"),
    BYTES(16L << 30, "bytes");

    private final long most;
    private final String what;

    InputLimits(long most, String what) {
        this.most = most;
        this.what = what;
    }

    /** Unlike damage, after which the samples before it are kept, this refuses the whole file. */
    public static final class ExceededException extends IOException {
        private static final long serialVersionUID = 1;

        ExceededException(String message) {
            super(message);
        }
    }

    public void check(long count) throws ExceededException {
        if (count > most) {
            throw new ExceededException("it has more than " + Units.count(most) + ' ' + what + ", which is the limit");
        }
    }
}
