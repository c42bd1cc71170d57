package dev.sonde.symbols;

/** What the call frame instructions have said so far of the CFA, rbp and the return address on x86-64. */
final class FrameRules {
    private static final int RBP = 6;
    private static final int RSP = 7;
    private static final int RETURN_ADDRESS = 16;

    // A register is saved some way below the CFA, or else is one of these.
    static final long UNCHANGED = 0;
    static final long UNDEFINED = -1;
    static final long AT_RBP = -2;
    static final long ELSEWHERE = -3;

    // The CFA is a register plus an offset, or else is one of these.
    static final long PLT_EXPRESSION = -1;
    static final long LOADED_FROM_RBP = -2;
    static final long UNKNOWN = -3;

    private long cfaBase = UNKNOWN;
    private long cfaOffset;
    private long rbp = UNCHANGED;
    private long returnAddress = ELSEWHERE;

    void copy(FrameRules other) {
        cfaBase = other.cfaBase;
        cfaOffset = other.cfaOffset;
        rbp = other.rbp;
        returnAddress = other.returnAddress;
    }

    void cfaBase(long base) {
        cfaBase = base;
    }

    void cfaOffset(long offset) {
        cfaOffset = offset;
    }

    void savedAt(long register, long offsetFromCfa) {
        place(register, offsetFromCfa < 0 && offsetFromCfa > Integer.MIN_VALUE ? -offsetFromCfa : ELSEWHERE);
    }

    void place(long register, long place) {
        if (register == RBP) {
            rbp = place;
        } else if (register == RETURN_ADDRESS) {
            returnAddress = place;
        }
    }

    void restore(long register, FrameRules initial) {
        place(register, register == RBP ? initial.rbp : initial.returnAddress);
    }

    /** As a rule of {@link UnwindRows}. */
    int rule() {
        if (returnAddress != 8) {
            return returnAddress == UNDEFINED ? UnwindRows.OUTERMOST : UnwindRows.NONE;
        }
        long rbpBelowCfa = rbp == UNDEFINED ? UNCHANGED : rbp;
        if (cfaBase == RSP) {
            // At the return from a realigned frame, gcc may not say that rbp is the caller's again.
            return UnwindRows.rule(UnwindRows.SP, cfaOffset, rbp == AT_RBP && cfaOffset == 8 ? UNCHANGED : rbpBelowCfa);
        }
        if (cfaBase == RBP) {
            return UnwindRows.rule(UnwindRows.FP, cfaOffset, rbpBelowCfa);
        }
        if (cfaBase == PLT_EXPRESSION) {
            return UnwindRows.rule(UnwindRows.PLT, 0, rbpBelowCfa);
        }
        return cfaBase == LOADED_FROM_RBP && rbp == AT_RBP
                ? UnwindRows.rule(UnwindRows.REALIGNED, -cfaOffset, 0)
                : UnwindRows.NONE;
    }
}
