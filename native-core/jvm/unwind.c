// Steps from a native frame to its caller, by the tables that Java makes of each library's .eh_frame. Java may free
// a table at any time, so the tables too are read with peek.
#include "jvm/unwind.h"

#include "jvm/layout.h"
#include "os/thread_hooks.h"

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

static uint64_t cached_row(workspace *space, uintptr_t pc) {
    cached_rule *memory = &space->rules[mix(0, pc) % CACHED_RULES];
    uint64_t key = mix(LOAD(version), pc);
    if (memory->key != key) {
        *memory = (cached_rule){key, find_row(pc)};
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

// Moves from a native frame to the one below. The place is the pc whose rule applies.
static unwinding unwind(workspace *space, frame *f, uintptr_t place) {
    uint64_t row = cached_row(space, place);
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

// The core's own code, as the linker bounds it. It lies under the threads that began while Sonde was loaded.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), __etext[] __attribute__((visibility("hidden")));

int native_frames(trace *t, frame *f, unwinding how) {
    if (!can(SONDE_CAN_NATIVE_FRAMES) && !in_code_cache(f->pc)) {
        return SONDE_BAD_NATIVE;
    }
    while (!in_code_cache(f->pc)) {
        // One byte back from a return address is still inside the caller.
        uintptr_t place = how == INTERRUPTED ? f->pc : f->pc - 1;
        bool own = place >= (uintptr_t)__ehdr_start && place < (uintptr_t)__etext;
        if (!own && record_frame(t, SONDE_NATIVE, place, -1) != MORE) {
            return SONDE_TRUNCATED;
        }
        frame caller = *f;
        // Frame pointers lead as far as the entry, so the VM's threads are whole before libc has a table.
        how = f->pc == LOAD(thread_entry) && f->pc != 0 ? OUTERMOST : unwind(t->space, &caller, place);
        if (how == OUTERMOST || how == LOST || (own && caller.sp <= f->sp)) {
            return how == OUTERMOST ? SONDE_WHOLE : SONDE_BAD_NATIVE;
        }
        *f = caller;
    }
    return MORE;
}
