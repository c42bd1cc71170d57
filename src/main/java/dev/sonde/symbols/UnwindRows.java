package dev.sonde.symbols;

/** Collects the rows that {@link Library#unwindTable} describes, and merges equal neighbours. */
final class UnwindRows {
    // A rule is the upper half of a row.
    static final int NONE = 0;
    static final int SP = 1 << 16;
    static final int FP = 2 << 16;
    static final int PLT = 3 << 16;
    static final int OUTERMOST = 4 << 16;
    static final int SIGNAL = 5 << 16;
    static final int REALIGNED = 6 << 16;

    private static final int MAX_ROWS = 1 << 22;
    private static final int MAX_WORDS = 0xffff;
    private static final int MAX_WORDS_TO_RBP = 0xff;

    private final long base;
    private final long[] table;
    private int count;
    private int lastRule = NONE;
    /** A row waits here, since the next function's first row replaces the one that ends this function. */
    private long pendingAddress;

    private int pendingRule = NONE;

    /** Rows past the capacity are only counted. */
    UnwindRows(long base, int capacity) {
        this.base = base;
        this.table = new long[capacity];
        this.pendingAddress = base;
    }

    /** {@link #NONE} if either distance, in bytes, does not fit. */
    static int rule(int kind, long distance, long rbpBelowCfa) {
        boolean fits = (distance & ~(8L * MAX_WORDS)) == 0 && (rbpBelowCfa & ~(8L * MAX_WORDS_TO_RBP)) == 0;
        return fits ? (int) (rbpBelowCfa >> 3) << 24 | kind | (int) (distance >> 3) : NONE;
    }

    /** A rule for an address that has been passed takes effect from the latest address. */
    void add(long address, int rule) {
        if (address > pendingAddress) {
            finish();
            pendingAddress = address;
        }
        pendingRule = rule;
    }

    void finish() {
        // A full table must end in NONE, or its last rule would cover all the code that was left out.
        int rule = count >= MAX_ROWS - 1 ? NONE : pendingRule;
        if (rule != lastRule) {
            if (count < table.length) {
                table[count] = (long) rule << 32 | (pendingAddress - base);
            }
            count++;
            lastRule = rule;
        }
    }

    int count() {
        return count;
    }

    long[] table() {
        return table;
    }
}
