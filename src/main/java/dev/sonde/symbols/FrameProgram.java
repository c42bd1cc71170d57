package dev.sonde.symbols;

import dev.sonde.symbols.FrameEntries.Common;
import org.jspecify.annotations.Nullable;

/** Runs DWARF call frame instructions, and adds a row wherever they move on through the code. */
final class FrameProgram {
    // These three carry an operand in their low six bits.
    private static final int ADVANCE_LOC = 0x40;
    private static final int OFFSET = 0x80;
    private static final int RESTORE = 0xc0;

    private static final int NOP = 0x00;
    private static final int SET_LOC = 0x01;
    private static final int ADVANCE_LOC1 = 0x02;
    private static final int ADVANCE_LOC2 = 0x03;
    private static final int ADVANCE_LOC4 = 0x04;
    private static final int OFFSET_EXTENDED = 0x05;
    private static final int RESTORE_EXTENDED = 0x06;
    private static final int UNDEFINED = 0x07;
    private static final int SAME_VALUE = 0x08;
    private static final int REGISTER = 0x09;
    private static final int REMEMBER_STATE = 0x0a;
    private static final int RESTORE_STATE = 0x0b;
    private static final int DEF_CFA = 0x0c;
    private static final int DEF_CFA_REGISTER = 0x0d;
    private static final int DEF_CFA_OFFSET = 0x0e;
    private static final int DEF_CFA_EXPRESSION = 0x0f;
    private static final int EXPRESSION = 0x10;
    private static final int OFFSET_EXTENDED_SF = 0x11;
    private static final int DEF_CFA_SF = 0x12;
    private static final int DEF_CFA_OFFSET_SF = 0x13;
    private static final int VAL_OFFSET = 0x14;
    private static final int VAL_OFFSET_SF = 0x15;
    private static final int VAL_EXPRESSION = 0x16;
    private static final int GNU_ARGS_SIZE = 0x2e;
    private static final int GNU_NEGATIVE_OFFSET_EXTENDED = 0x2f;

    private static final int OP_DEREF = 0x06;
    private static final int OP_RBP_PLUS = 0x76;
    /** rsp + 8, rip, 15, and, 11, ge, 3, shl, plus. */
    private static final String PLT_EXPRESSION = "\167\010\200\000\077\032\073\052\063\044\042";

    private static final int MAX_REMEMBERED = 16;
    /** Entries may share their instructions, so the size of the file does not bound the work. */
    private static final long MAX_BYTES = 64L << 20;

    private final FrameEntries entries;
    private final UnwindRows rows;
    private final FrameRules blank = new FrameRules();
    private final FrameRules initial = new FrameRules();
    private final FrameRules rules = new FrameRules();
    private final FrameRules[] remembered = new FrameRules[MAX_REMEMBERED];
    private @Nullable Common initialOf;
    private int depth;
    private long bytesLeft = MAX_BYTES;
    private long location;
    private long end;

    FrameProgram(FrameEntries entries, UnwindRows rows) {
        this.entries = entries;
        this.rows = rows;
        for (int i = 0; i < remembered.length; i++) {
            remembered[i] = new FrameRules();
        }
    }

    /** Describes the function that was last read, up to an address. */
    void run(Common common, long functionEnd) throws DamagedException {
        if (functionEnd <= entries.start()) {
            return;
        }
        if (initialOf == null || initialOf.position() != common.position()) {
            prepare(common);
        }
        rules.copy(initial);
        location = entries.start();
        end = functionEnd;
        if (common.isSignal()) {
            rows.add(location, UnwindRows.SIGNAL);
        } else {
            execute(entries.program(), entries.next(), common);
            advanceTo(end);
        }
        rows.add(end, UnwindRows.NONE);
    }

    private void prepare(Common common) throws DamagedException {
        initialOf = null;
        initial.copy(blank);
        rules.copy(blank);
        location = end;
        execute(entries.programOf(common), common.end(), common);
        initial.copy(rules);
        initialOf = common;
    }

    private void execute(Cursor in, long programEnd, Common common) throws DamagedException {
        long length = programEnd - in.position();
        if (length < 0 || length > bytesLeft) {
            throw new DamagedException("too many instructions");
        }
        bytesLeft -= length;
        depth = 0;
        while (in.position() < programEnd) {
            step(in, common);
        }
    }

    private void step(Cursor in, Common common) throws DamagedException {
        int code = in.u8();
        switch (code < ADVANCE_LOC ? code : code & 0xc0) {
            case NOP -> {}
            case ADVANCE_LOC -> advanceTo(location + (code & 0x3f) * common.codeFactor());
            case OFFSET -> rules.savedAt(code & 0x3f, in.uleb() * common.dataFactor());
            case RESTORE -> rules.restore(code & 0x3f, initial);
            case DEF_CFA_OFFSET -> rules.cfaOffset(in.uleb());
            default -> rarerStep(code, in, common);
        }
    }

    private void rarerStep(int code, Cursor in, Common common) throws DamagedException {
        switch (code) {
            case SET_LOC -> advanceTo(entries.address(in, common));
            case ADVANCE_LOC1 -> advanceTo(location + in.u8() * common.codeFactor());
            case ADVANCE_LOC2 -> advanceTo(location + in.u16() * common.codeFactor());
            case ADVANCE_LOC4 -> advanceTo(location + in.u32() * common.codeFactor());
            case OFFSET_EXTENDED -> rules.savedAt(in.uleb(), in.uleb() * common.dataFactor());
            case OFFSET_EXTENDED_SF -> rules.savedAt(in.uleb(), in.sleb() * common.dataFactor());
            case GNU_NEGATIVE_OFFSET_EXTENDED -> rules.savedAt(in.uleb(), -in.uleb() * common.dataFactor());
            case RESTORE_EXTENDED -> rules.restore(in.uleb(), initial);
            case UNDEFINED -> rules.place(in.uleb(), FrameRules.UNDEFINED);
            case SAME_VALUE -> rules.place(in.uleb(), FrameRules.UNCHANGED);
            case REGISTER, VAL_OFFSET, VAL_OFFSET_SF -> {
                rules.place(in.uleb(), FrameRules.ELSEWHERE);
                in.uleb();
            }
            case EXPRESSION, VAL_EXPRESSION -> registerExpression(in, code == EXPRESSION);
            case REMEMBER_STATE -> state(depth++).copy(rules);
            case RESTORE_STATE -> rules.copy(state(--depth));
            case DEF_CFA, DEF_CFA_SF -> {
                rules.cfaBase(in.uleb());
                rules.cfaOffset(code == DEF_CFA ? in.uleb() : in.sleb() * common.dataFactor());
            }
            case DEF_CFA_REGISTER -> rules.cfaBase(in.uleb());
            case DEF_CFA_OFFSET_SF -> rules.cfaOffset(in.sleb() * common.dataFactor());
            case DEF_CFA_EXPRESSION -> cfaExpression(in);
            case GNU_ARGS_SIZE -> in.uleb();
            default -> throw new DamagedException("unknown instruction");
        }
    }

    private void advanceTo(long address) {
        if (location < end) {
            rows.add(location, rules.rule());
            location = address < location ? end : address;
        }
    }

    private FrameRules state(int index) throws DamagedException {
        if (index < 0 || index >= remembered.length) {
            throw new DamagedException("unbalanced states");
        }
        return remembered[index];
    }

    private void cfaExpression(Cursor in) throws DamagedException {
        long length = expressionLength(in);
        long start = in.position();
        rules.cfaBase(FrameRules.UNKNOWN);
        if (length == PLT_EXPRESSION.length() && in.startsWith(PLT_EXPRESSION)) {
            rules.cfaBase(FrameRules.PLT_EXPRESSION);
        } else if (length >= 3 && in.at(start).u8() == OP_RBP_PLUS) {
            long offset = in.sleb();
            if (in.u8() == OP_DEREF && in.position() == start + length) {
                rules.cfaBase(FrameRules.LOADED_FROM_RBP);
                rules.cfaOffset(offset);
            }
        }
        in.at(start + length);
    }

    private void registerExpression(Cursor in, boolean givesAddress) throws DamagedException {
        long register = in.uleb();
        long length = expressionLength(in);
        long start = in.position();
        boolean isAtRbp = givesAddress && length == 2 && in.u8() == OP_RBP_PLUS && in.u8() == 0;
        rules.place(register, isAtRbp ? FrameRules.AT_RBP : FrameRules.ELSEWHERE);
        in.at(start + length);
    }

    /** A negative length would lead back to the same instruction. */
    private static long expressionLength(Cursor in) throws DamagedException {
        long length = in.uleb();
        if (length < 0 || length > MAX_BYTES) {
            throw new DamagedException("endless expression");
        }
        return length;
    }
}
