// Steps from a native frame to its caller, by the tables that Java makes of each library's .eh_frame. Java may free
// a table at any time, so the tables too are read with peek.
#include "x86_64.h"

static uintptr_t libraries;
static uint64_t version;

int64_t sonde_use_libraries(int64_t list) {
    uintptr_t earlier = __atomic_exchange_n(&libraries, (uintptr_t)list, __ATOMIC_SEQ_CST);
    ADD(version, 1);
    return (int64_t)earlier;
}

static uint64_t search_table(uintptr_t library, uint32_t offset) {
    uintptr_t rows = peek(library + offsetof(sonde_library, rows));
    uintptr_t low = 0;
    for (uintptr_t high = peek(library + offsetof(sonde_library, row_count)); low < high;) {
        uintptr_t middle = low + (high - low) / 2;
        if ((uint32_t)peek(rows + middle * WORD) <= offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 ? 0 : peek(rows + (low - 1) * WORD);
}

static uint64_t find_row(uintptr_t pc) {
    uintptr_t library = LOAD(libraries);
    for (int i = 0; i < SONDE_MAX_LIBRARIES; i++, library += sizeof(sonde_library)) {
        uintptr_t start = peek(library + offsetof(sonde_library, start));
        if (start == 0) {
            break;
        }
        if (pc >= start && pc < peek(library + offsetof(sonde_library, end))) {
            return search_table(library, (uint32_t)(pc - start));
        }
    }
    return 0;
}

static uint64_t remembered_row(workspace *space, uintptr_t pc) {
    remembered_rule *memory = &space->rules[mix(0, pc) % REMEMBERED_RULES];
    uint64_t key = mix(LOAD(version), pc);
    if (memory->key != key) {
        *memory = (remembered_rule){key, find_row(pc)};
    }
    return memory->row;
}

// Without a table, the frame pointer is all there is. A function that keeps none leaves its caller's, which may be
// that of a Java frame far up the stack.
static unwinding by_frame_pointer(frame *f) {
    if (f->fp < f->sp || f->fp - f->sp > LARGEST_FRAME || f->fp % WORD != 0) {
        return LOST;
    }
    frame caller = caller_at(f->fp + CALLER_SP);
    uintptr_t target = call_before(caller.pc);
    *f = caller;
    return target == NO_CALL || (in_code_cache(caller.pc) && in_code_cache(target)) ? LOST : CALLED;
}

unwinding unwind(workspace *space, frame *f, uintptr_t place) {
    uint64_t row = remembered_row(space, place);
    uintptr_t bytes = (row >> 32 & 0xFFFF) * WORD;
    uintptr_t saved_fp = (row >> 56) * WORD;
    uintptr_t sp = 0;
    switch (row >> 48 & 0xFF) {
    case SONDE_RULE_SP:
        sp = f->sp + bytes;
        break;
    case SONDE_RULE_FP:
        sp = f->fp + bytes;
        break;
    case SONDE_RULE_PLT:
        sp = f->sp + (plt_has_pushed(f->pc) ? CALLER_SP : WORD);
        break;
    case SONDE_RULE_OUTERMOST:
        return OUTERMOST;
    case SONDE_RULE_SIGNAL:
        *f = saved_by_signal(f->sp);
        return INTERRUPTED;
    case SONDE_RULE_REALIGNED:
        sp = peek(f->fp - bytes);
        saved_fp = sp - f->fp;
        break;
    default:
        return by_frame_pointer(f);
    }
    if (sp <= f->sp || sp - f->sp > LARGEST_FRAME) {
        return LOST;
    }
    // An epilogue that has popped the frame pointer still says where it was. The red zone keeps that word intact.
    *f = (frame){return_address_below(sp), sp, saved_fp == 0 ? f->fp : peek(sp - saved_fp)};
    return f->pc == 0 ? LOST : CALLED;
}
