#include "os/unwind_rule.h"

#include "os/eh_frame.h"

enum {
    CFA_NOP = 0x00,
    CFA_SET_LOC = 0x01,
    CFA_ADVANCE_LOC1 = 0x02,
    CFA_ADVANCE_LOC2 = 0x03,
    CFA_ADVANCE_LOC4 = 0x04,
    CFA_OFFSET_EXTENDED = 0x05,
    CFA_RESTORE_EXTENDED = 0x06,
    CFA_UNDEFINED = 0x07,
    CFA_SAME_VALUE = 0x08,
    CFA_REGISTER = 0x09,
    CFA_REMEMBER_STATE = 0x0A,
    CFA_RESTORE_STATE = 0x0B,
    CFA_DEF_CFA = 0x0C,
    CFA_DEF_CFA_REGISTER = 0x0D,
    CFA_DEF_CFA_OFFSET = 0x0E,
    CFA_DEF_CFA_EXPRESSION = 0x0F,
    CFA_EXPRESSION = 0x10,
    CFA_OFFSET_EXTENDED_SF = 0x11,
    CFA_DEF_CFA_SF = 0x12,
    CFA_DEF_CFA_OFFSET_SF = 0x13,
    CFA_VAL_OFFSET = 0x14,
    CFA_VAL_OFFSET_SF = 0x15,
    CFA_VAL_EXPRESSION = 0x16,
    CFA_AARCH64_NEGATE_RA_STATE = 0x2D,
    CFA_GNU_ARGS_SIZE = 0x2E,
    CFA_GNU_NEGATIVE_OFFSET_EXTENDED = 0x2F,
    // These three carry an operand in their low six bits.
    CFA_ADVANCE_LOC = 0x40,
    CFA_OFFSET = 0x80,
    CFA_RESTORE = 0xC0,
    OPERAND = 0x3F
};

enum { OP_DEREF = 0x06, OP_FP_PLUS = 0x70 + DWARF_FP };

enum { MAX_REMEMBERED = 8 };

// A register is saved some bytes below the CFA, or else is one of these.
enum { UNCHANGED = 0, UNDEFINED = -1, AT_FP = -2, ELSEWHERE = -3 };

// A row of DWARF's table, with the columns that a walk needs.
typedef struct {
    rule_kind cfa_kind;
    int32_t fp, return_address;
    int64_t cfa_offset;
} row;

typedef struct {
    const frame_entry *entry;
    uintptr_t location;
    row current, initial;
    row remembered[MAX_REMEMBERED];
    int depth;
} interpreter;

static void set_place(row *to, uint64_t column, int32_t place) {
    if (column == DWARF_FP) {
        to->fp = place;
    } else if (column == DWARF_RETURN_ADDRESS) {
        to->return_address = place;
    }
}

static void set_saved(interpreter *state, uint64_t column, uint64_t factored_offset) {
    uint64_t below = -(factored_offset * state->entry->data_factor);
    set_place(&state->current, column, below > 0 && below <= UINT16_MAX ? (int32_t)below : ELSEWHERE);
}

static void restore(interpreter *state, uint64_t column) {
    set_place(&state->current, column, column == DWARF_FP ? state->initial.fp : state->initial.return_address);
}

static rule_kind kind_for_register(uint64_t column) {
    if (column == DWARF_SP) {
        return RULE_SP;
    }
    return column == DWARF_FP ? RULE_FP : RULE_NONE;
}

static cursor read_expression(cursor *in) {
    uint64_t size = read_uleb(in);
    uintptr_t start = in->at;
    skip(in, size);
    return (cursor){start, has_failed(in) ? start : in->at};
}

static bool is_plt_expression(cursor expression) {
    for (size_t i = 0; i < sizeof PLT_EXPRESSION; i++) {
        if (read_byte(&expression) != PLT_EXPRESSION[i]) {
            return false;
        }
    }
    return expression.at == expression.end;
}

static void define_cfa_by_expression(row *to, cursor expression) {
    to->cfa_kind = is_plt_expression(expression) ? RULE_PLT : RULE_NONE;
    if (read_byte(&expression) == OP_FP_PLUS) {
        to->cfa_offset = (int64_t)read_sleb(&expression);
        to->cfa_kind =
            read_byte(&expression) == OP_DEREF && expression.at == expression.end ? RULE_REALIGNED : RULE_NONE;
    }
}

static int32_t place_by_expression(cursor expression) {
    bool is_fp_plus = read_byte(&expression) == OP_FP_PLUS;
    return is_fp_plus && read_sleb(&expression) == 0 && expression.at == expression.end ? AT_FP : ELSEWHERE;
}

// The instructions whose first operand is a register's column.
static void describe_register(interpreter *state, uint8_t code, cursor *in) {
    uint64_t column = read_uleb(in);
    row *current = &state->current;
    switch (code) {
    case CFA_OFFSET_EXTENDED:
        set_saved(state, column, read_uleb(in));
        break;
    case CFA_OFFSET_EXTENDED_SF:
        set_saved(state, column, read_sleb(in));
        break;
    case CFA_GNU_NEGATIVE_OFFSET_EXTENDED:
        set_saved(state, column, -read_uleb(in));
        break;
    case CFA_RESTORE_EXTENDED:
        restore(state, column);
        break;
    case CFA_UNDEFINED:
        set_place(current, column, UNDEFINED);
        break;
    case CFA_SAME_VALUE:
        set_place(current, column, UNCHANGED);
        break;
    case CFA_EXPRESSION:
        set_place(current, column, place_by_expression(read_expression(in)));
        break;
    case CFA_VAL_EXPRESSION:
        read_expression(in);
        set_place(current, column, ELSEWHERE);
        break;
    case CFA_REGISTER:
    case CFA_VAL_OFFSET:
    case CFA_VAL_OFFSET_SF:
        read_uleb(in);
        set_place(current, column, ELSEWHERE);
        break;
    case CFA_DEF_CFA_REGISTER:
        current->cfa_kind = kind_for_register(column);
        break;
    case CFA_DEF_CFA:
    case CFA_DEF_CFA_SF:
        current->cfa_kind = kind_for_register(column);
        current->cfa_offset =
            (int64_t)(code == CFA_DEF_CFA ? read_uleb(in) : read_sleb(in) * state->entry->data_factor);
        break;
    default:
        fail(in);
    }
}

static void remember_state(interpreter *state, cursor *in) {
    if (state->depth == MAX_REMEMBERED) {
        fail(in);
        return;
    }
    state->remembered[state->depth] = state->current;
    state->depth++;
}

static void restore_state(interpreter *state, cursor *in) {
    if (state->depth == 0) {
        fail(in);
        return;
    }
    state->depth--;
    state->current = state->remembered[state->depth];
}

static void step(interpreter *state, cursor *in) {
    const frame_entry *entry = state->entry;
    uint8_t code = read_byte(in);
    switch (code < CFA_ADVANCE_LOC ? code : code & ~OPERAND) {
    case CFA_AARCH64_NEGATE_RA_STATE: // every return address is stripped, signed or not
    case CFA_NOP:
        break;
    case CFA_ADVANCE_LOC:
        state->location += (code & OPERAND) * entry->code_factor;
        break;
    case CFA_ADVANCE_LOC1:
        state->location += read_unsigned(in, 1) * entry->code_factor;
        break;
    case CFA_ADVANCE_LOC2:
        state->location += read_unsigned(in, 2) * entry->code_factor;
        break;
    case CFA_ADVANCE_LOC4:
        state->location += read_unsigned(in, 4) * entry->code_factor;
        break;
    case CFA_SET_LOC:
        state->location = read_address(in, entry->encoding);
        break;
    case CFA_OFFSET:
        set_saved(state, code & OPERAND, read_uleb(in));
        break;
    case CFA_RESTORE:
        restore(state, code & OPERAND);
        break;
    case CFA_REMEMBER_STATE:
        remember_state(state, in);
        break;
    case CFA_RESTORE_STATE:
        restore_state(state, in);
        break;
    case CFA_DEF_CFA_OFFSET:
        state->current.cfa_offset = (int64_t)read_uleb(in);
        break;
    case CFA_DEF_CFA_OFFSET_SF:
        state->current.cfa_offset = (int64_t)(read_sleb(in) * entry->data_factor);
        break;
    case CFA_DEF_CFA_EXPRESSION:
        define_cfa_by_expression(&state->current, read_expression(in));
        break;
    case CFA_GNU_ARGS_SIZE:
        read_uleb(in);
        break;
    default:
        describe_register(state, code, in);
    }
}

static bool run_until(interpreter *state, cursor in, uintptr_t pc) {
    while (in.at < in.end && state->location <= pc) {
        step(state, &in);
    }
    return !has_failed(&in);
}

static unwind_rule rule(rule_kind kind, uint64_t bytes, int32_t saved_fp) {
    bool fits = bytes <= UINT32_MAX && bytes % WORD == 0 && saved_fp >= 0 && saved_fp % WORD == 0;
    return fits ? (unwind_rule){(uint32_t)bytes, (uint16_t)saved_fp, 0, kind} : (unwind_rule){.kind = RULE_NONE};
}

static unwind_rule rule_for_cfa(row found) {
    int32_t saved_fp = found.fp == UNDEFINED ? UNCHANGED : found.fp;
    switch (found.cfa_kind) {
    case RULE_SP:
        // At the return from a realigned frame, gcc may not say that the frame pointer is the caller's again.
        return rule(RULE_SP, found.cfa_offset, saved_fp == AT_FP && found.cfa_offset == WORD ? UNCHANGED : saved_fp);
    case RULE_FP:
        return rule(RULE_FP, found.cfa_offset, saved_fp);
    case RULE_PLT:
        return rule(RULE_PLT, 0, saved_fp);
    case RULE_REALIGNED:
        return rule(RULE_REALIGNED, -(uint64_t)found.cfa_offset, saved_fp == AT_FP ? 0 : ELSEWHERE);
    default:
        return rule(RULE_NONE, 0, 0);
    }
}

static unwind_rule rule_of(row found) {
    if (HAS_LINK_REGISTER ? found.return_address < 0 : found.return_address != WORD) {
        return rule(found.return_address == UNDEFINED ? RULE_OUTERMOST : RULE_NONE, 0, 0);
    }
    unwind_rule result = rule_for_cfa(found);
    result.saved_return = result.kind == RULE_NONE ? 0 : (uint16_t)found.return_address;
    return result;
}

unwind_rule find_unwind_rule(uintptr_t eh_frame_hdr, uintptr_t pc) {
    frame_entry entry;
    if (!find_frame_entry(eh_frame_hdr, pc, &entry)) {
        return rule(RULE_NONE, 0, 0);
    }
    if (entry.is_signal_frame) {
        return rule(RULE_SIGNAL, 0, 0);
    }
    const row blank = {RULE_NONE, UNCHANGED, HAS_LINK_REGISTER ? UNCHANGED : ELSEWHERE, 0};
    interpreter state = {.entry = &entry, .location = entry.start, .current = blank, .initial = blank};
    bool is_sound = run_until(&state, entry.initial_instructions, pc);
    state.initial = state.current;
    return is_sound && run_until(&state, entry.instructions, pc) ? rule_of(state.current) : rule(RULE_NONE, 0, 0);
}
