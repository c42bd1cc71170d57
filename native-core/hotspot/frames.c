#include "hotspot/frames.h"

#include "hotspot/names.h"
#include "hotspot/threads.h"
#include "ring.h"

static int record_method(walk *w, int kind, uintptr_t method, int bci) {
    uint32_t tag = name_method(method);
    if (tag == NOT_A_METHOD) {
        return kind == SONDE_INTERPRETED ? SONDE_BAD_INTERPRETED : SONDE_BAD_COMPILED;
    }
    return tag == NO_ROOM ? RING_FULL : record_frame(&w->found, tag | kind, method, bci);
}

int record_stub(walk *w, uintptr_t pc, uintptr_t blob) {
    // With a link register, C1 leaves a monitor by a jump that returns straight to the code after the fast path.
    w->was_jumped_to = HAS_LINK_REGISTER && blob_name_holds(blob, "monitorexit");
    uint32_t tag = name_stub(pc, blob);
    return tag == NO_ROOM ? RING_FULL : record_frame(&w->found, tag | SONDE_STUB, pc, -1);
}

int record_scopes(walk *w, uintptr_t nmethod, uintptr_t scope) {
    uintptr_t own = peek(nmethod + vm.nmethod_method);
    if (scope == 0) {
        if (!can(SONDE_CAN_INLINING) && kind_of(nmethod) != NATIVE_WRAPPER) {
            w->found.flags |= SONDE_NO_INLINING;
        }
        return record_method(w, SONDE_COMPILED, own, -1);
    }
    int before = w->found.count;
    int outcome = MORE;
    while (scope != 0 && outcome == MORE) {
        uintptr_t method = 0;
        int bci = 0;
        scope = read_scope(nmethod, scope, &method, &bci);
        if (scope != 0) {
            outcome = record_method(w, SONDE_INLINED, method, bci);
        } else {
            outcome = method == own ? record_method(w, SONDE_COMPILED, method, bci) : SONDE_BAD_COMPILED;
        }
    }
    if (outcome == SONDE_BAD_COMPILED) {
        w->found.count = before;
    }
    return outcome;
}

// ---- The interpreter ----

// A frame holds its method's constant pool cache too, which garbage won't.
uintptr_t interpreted_method(const walk *w, frame f) {
    if (f.fp + INTERPRETER_FIXED_PART < f.sp || f.fp >= w->stack_base) {
        return 0;
    }
    uintptr_t method = peek(f.fp + INTERPRETER_METHOD);
    uintptr_t cache = peek(peek(peek(method + vm.method_const) + vm.const_pool) + vm.pool_cache);
    return cache != 0 && cache == peek(f.fp + INTERPRETER_CACHE) ? method : 0;
}

static int bytecode_index(uintptr_t method, uintptr_t bcp) {
    uintptr_t body = peek(method + vm.method_const);
    uintptr_t index = bcp - body - vm.const_size;
    return index < peek16(body + vm.const_code_size) ? (int)index : -1;
}

int interpreted_frame(walk *w, frame *f, uintptr_t live_bcp) {
    uintptr_t method = interpreted_method(w, *f);
    if (method == 0) {
        return SONDE_BAD_INTERPRETED;
    }
    int bci = live_bcp == 0 ? -1 : bytecode_index(method, live_bcp);
    bci = bci < 0 ? bytecode_index(method, peek(f->fp + INTERPRETER_BCP)) : bci;
    uintptr_t caller_sp = peek(f->fp + INTERPRETER_CALLER_SP);
    *f = caller_at(f->fp + CALLER_SP);
    f->sp = caller_sp;
    return record_method(w, SONDE_INTERPRETED, method, bci);
}

// ---- Compiled code ----

int continuation_method(walk *w, uintptr_t nmethod) {
    uintptr_t method = peek(nmethod + vm.nmethod_method);
    w->yielding = w->yielding || method_is_named(method, "doYield");
    // With no Java frame above it, this one is the carrier's own, on its way in or out.
    bool left = w->found.count > 0 && (w->found.space->frames[w->found.count - 1].tag & 0xFF) <= SONDE_INLINED;
    if (left && method_is_named(method, "enterSpecial") && can(SONDE_CAN_VIRTUAL_THREADS) &&
        (heap_epoch() == 0 || mounted_thread(w->thread) != 0)) {
        w->found.flags |= SONDE_VIRTUAL;
        return SONDE_WHOLE;
    }
    return MORE;
}

static cached_call *cache_slot(const walk *w, uintptr_t pc) {
    return &w->found.space->calls[mix(0, pc) % CACHED_CALLS];
}

static uint64_t stamp_of(uintptr_t nmethod) {
    return session->generation + *(const volatile uint32_t *)(nmethod + vm.nmethod_id);
}

bool is_cached(const walk *w, uintptr_t pc) {
    const cached_call *call = cache_slot(w, pc);
    return call->pc == pc && pc != 0 && is_in_use(call->nmethod) && call->stamp == stamp_of(call->nmethod);
}

static int flags_for_guess(uintptr_t nmethod) {
    return SONDE_LEAF_CALL | ((int32_t)peek32(nmethod + vm.nmethod_id) <= vm.last_old_id ? SONDE_OLD_CODE : 0);
}

static int record_cached(walk *w, uintptr_t pc, compiled_shape *shape) {
    const cached_call *call = cache_slot(w, pc);
    *shape = (compiled_shape){call->nmethod, call->frame_bytes, call->has_scope};
    w->found.flags |= call->is_guess ? flags_for_guess(call->nmethod) : 0;
    int outcome = MORE;
    for (int i = 0; i < call->count && outcome == MORE; i++) {
        outcome = record_frame(&w->found, call->frames[i].tag, call->frames[i].method_id, call->frames[i].lineno);
    }
    return outcome;
}

static code_place place_of_call(uintptr_t nmethod, uintptr_t pc, bool *is_guess) {
    if (pc - nmethod >= peek32(nmethod + vm.blob_size)) {
        return (code_place){0, false, 0};
    }
    code_place place = find_place(nmethod, pc);
    uintptr_t callee = place.exact || place.scope == 0 ? 0 : find_blob(call_before(pc));
    if (callee == 0 || kind_of(callee) != STUB_ROUTINES) {
        return place;
    }
    // The collector's entry barrier is called from the prologue, or from a slow path that jumps back there.
    enum { PROLOGUE_BYTES = 128 };
    bool is_entry = after_jump(pc) - code_start(nmethod) < PROLOGUE_BYTES;
    return is_entry ? (code_place){0, false, 0} : find_leaf_call(nmethod, pc, is_guess);
}

int record_compiled(walk *w, frame f, uintptr_t nmethod, compiled_shape *shape) {
    if (nmethod == 0 || is_cached(w, f.pc)) {
        return record_cached(w, f.pc, shape);
    }
    uint64_t stamp = stamp_of(nmethod);
    // The VM points the return address of a frame that awaits deoptimisation at a stub, and keeps the real one.
    bool redirected = f.pc >= nmethod + peek32(nmethod + vm.stubs_offset);
    uintptr_t pc = redirected ? peek(f.sp + peek32(nmethod + vm.nmethod_original_pc)) : f.pc;
    bool is_guess = false;
    code_place place = place_of_call(nmethod, pc, &is_guess);
    *shape = (compiled_shape){nmethod, frame_bytes(nmethod), place.scope != 0};
    bool has_records = find_place(nmethod, code_start(nmethod)).scope != 0;
    bool is_after_stub = w->found.count > 0 && (w->found.space->frames[w->found.count - 1].tag & 0xFF) == SONDE_STUB;
    bool needs_call = has_records && !place.exact && !redirected && !(w->was_jumped_to && is_after_stub);
    if (shape->size < CALLER_SP || (needs_call && call_before(pc) == NO_CALL)) {
        return SONDE_BAD_COMPILED;
    }
    w->found.flags |= is_guess ? flags_for_guess(nmethod) : 0;
    int first = w->found.count;
    int outcome = has_records ? MORE : continuation_method(w, nmethod);
    if (outcome == MORE) {
        outcome = record_scopes(w, nmethod, place.scope);
    }
    int count = w->found.count - first;
    if (outcome == MORE && has_records && !redirected && count <= CACHED_FRAMES) {
        cached_call *call = cache_slot(w, f.pc);
        *call = (cached_call){f.pc,           nmethod,          stamp,    (int32_t)shape->size,
                              (int16_t)count, shape->has_scope, is_guess, {{0}}};
        memcpy(call->frames, &w->found.space->frames[first], count * sizeof(ASGCT_CallFrame));
    }
    return outcome;
}
