// Sonde's own stack walker. Each kind of frame has a function that records the frame and moves to its caller.
//
// At a call, a frame's size is known. Anywhere else it is not: there the walker makes guesses, the likeliest first,
// and believes only one from which the whole rest of the stack checks out.
#include "walker.h"

enum {
    MOST_GUESSES = 64,
    MOST_NESTED_GUESSES = 6,
    MOST_PUSHED_BYTES = 3072, // what a slow path in compiled code may push: every register
    MOST_SEARCHED_BYTES = 16384
};

static int walk_from(walk *w, frame f, footing first);

// A walk that gets as far as the frozen frames has checked out, whatever becomes of it there.
static bool believable(int outcome) {
    return outcome == SONDE_WHOLE || outcome == SONDE_TRUNCATED || outcome == RING_FULL || outcome == SONDE_SWITCHING ||
           outcome == SONDE_HEAP_MOVING || outcome == SONDE_BAD_FROZEN;
}

// ---- Recording frames ----

static int record(walk *w, uint32_t tag, uintptr_t id, int bci) {
    if (w->count == w->limit) {
        return SONDE_TRUNCATED;
    }
    w->space->frames[w->count++] = (ASGCT_CallFrame){bci, tag, id};
    return MORE;
}

static int record_method(walk *w, int kind, uintptr_t method, int bci) {
    uint32_t tag = name_method(method);
    if (tag == NOT_A_METHOD) {
        return kind == SONDE_INTERPRETED ? SONDE_BAD_INTERPRETED : SONDE_BAD_COMPILED;
    }
    return tag == NO_ROOM ? RING_FULL : record(w, tag | kind, method, bci);
}

int record_stub(walk *w, uintptr_t pc, uintptr_t blob) {
    uint32_t tag = name_stub(pc, blob);
    return tag == NO_ROOM ? RING_FULL : record(w, tag | SONDE_STUB, pc, -1);
}

// The methods that were inlined at a place in compiled code, and then the compiled method itself.
static int record_scopes(walk *w, uintptr_t nmethod, uintptr_t scope) {
    uintptr_t own = peek(nmethod + vm.nmethod_method);
    if (scope == 0) {
        w->flags |= can(SONDE_CAN_INLINING) || kind_of(nmethod) == NATIVE_WRAPPER ? 0 : SONDE_NO_INLINING;
        return record_method(w, SONDE_COMPILED, own, -1);
    }
    int before = w->count;
    int outcome = MORE;
    while (scope != 0 && outcome == MORE) {
        uintptr_t method = 0;
        int bci = 0;
        scope = read_scope(nmethod, scope, &method, &bci);
        outcome = scope != 0      ? record_method(w, SONDE_INLINED, method, bci)
                  : method == own ? record_method(w, SONDE_COMPILED, method, bci)
                                  : SONDE_BAD_COMPILED;
    }
    w->count = outcome == SONDE_BAD_COMPILED ? before : w->count;
    return outcome;
}

// ---- Guessing ----

// Finishes the walk from a guessed caller, or leaves the walk as it was and returns MORE.
static int guess(walk *w, frame callee, frame caller, footing how) {
    if (caller.sp < callee.sp || caller.sp >= w->stack_base || !in_code_cache(caller.pc) ||
        w->guesses == MOST_GUESSES || w->nesting == MOST_NESTED_GUESSES) {
        return MORE;
    }
    int count = w->count;
    int flags = w->flags;
    w->guesses++;
    w->nesting++;
    int outcome = walk_from(w, caller, how);
    w->nesting--;
    if (believable(outcome)) {
        return outcome;
    }
    w->count = count;
    w->flags = flags;
    return MORE;
}

static int guess_from_registers(walk *w, frame top) {
    int outcome = MORE;
    for (int i = 0; i < MOVING_CALLERS && outcome == MORE; i++) {
        outcome = guess(w, top, moving_caller(w->context, i), SETTLED);
    }
    return outcome;
}

// The method of the interpreted frame at fp. A frame holds its method's constant pool cache too, which garbage won't.
static uintptr_t interpreted_method(const walk *w, frame f) {
    if (f.fp + INTERPRETER_FIXED_PART < f.sp || f.fp >= w->stack_base) {
        return 0;
    }
    uintptr_t method = peek(f.fp + INTERPRETER_METHOD);
    uintptr_t cache = peek(peek(peek(method + vm.method_const) + vm.const_pool) + vm.pool_cache);
    return cache != 0 && cache == peek(f.fp + INTERPRETER_CACHE) ? method : 0;
}

// A stack is littered with return addresses: of calls that have ended, and of callers further up. The right one
// follows a call to the code at hand, which is this blob or, without one, native code.
static bool may_have_called(uintptr_t return_address, uintptr_t blob) {
    uintptr_t target = call_before(return_address);
    if (target == NO_CALL || (blob != 0 && kind_of(blob) == ADAPTER)) {
        return target != NO_CALL; // any call of a method may lead to an adapter
    }
    if (target == UNKNOWN_TARGET) {
        return !is_nmethod(find_blob(return_address));
    }
    return blob == 0 ? !in_code_cache(target) : find_blob(target) == blob;
}

// Looks up the stack for the return address of code whose frame has no known size.
static int search_for_caller(walk *w, frame f, uintptr_t blob) {
    // Code that keeps no frame pointer often leaves that of an interpreted frame far up the stack.
    uintptr_t by_frame_pointer = blob != 0 && interpreted_method(w, f) == 0 ? f.fp + CALLER_SP : 0;
    uintptr_t end = f.sp + MOST_SEARCHED_BYTES < w->stack_base ? f.sp + MOST_SEARCHED_BYTES : w->stack_base;
    int outcome = MORE;
    for (uintptr_t sp = f.sp + WORD; sp < end && outcome == MORE; sp += WORD) {
        frame caller = caller_at(sp);
        if (sp == by_frame_pointer) {
            outcome = guess(w, f, caller, LOOSE);
        } else if (in_code_cache(caller.pc) && caller.pc != (uintptr_t)vm.call_return_at &&
                   ((blob != 0 && sp <= f.sp + CALLER_SP) || may_have_called(caller.pc, blob))) {
            // A method may have jumped to a stub, with the return address of its own caller still on top.
            outcome = guess(w, f, (frame){caller.pc, sp, f.fp}, LOOSE);
            outcome = outcome == MORE ? guess(w, f, caller, LOOSE) : outcome;
        }
    }
    return outcome;
}

// ---- Native code ----

static frame anchored_frame(uintptr_t anchor) {
    frame f = {peek(anchor + vm.anchor_pc), peek(anchor + vm.anchor_sp), peek(anchor + vm.anchor_fp)};
    f.pc = f.pc == 0 ? return_address_below(f.sp) : f.pc;
    return f;
}

// The core's own code, as the linker bounds it. It lies under the threads that began while Sonde was loaded.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), __etext[] __attribute__((visibility("hidden")));

// Records native frames. Returns MORE on reaching generated code, and SONDE_WHOLE on reaching the thread's entry.
// The frame is left at the last one that is sure.
static int native_frames(walk *w, frame *f, unwinding how) {
    if (!can(SONDE_CAN_NATIVE_FRAMES) && !in_code_cache(f->pc)) {
        return SONDE_BAD_NATIVE;
    }
    while (!in_code_cache(f->pc)) {
        // One byte back from a return address is still inside the caller.
        uintptr_t place = how == INTERRUPTED ? f->pc : f->pc - 1;
        bool own = place >= (uintptr_t)__ehdr_start && place < (uintptr_t)__etext;
        if (!own && record(w, SONDE_NATIVE, place, -1) != MORE) {
            return SONDE_TRUNCATED;
        }
        frame caller = *f;
        // Frame pointers lead as far as the entry, so the VM's threads are whole before libc has a table.
        how = f->pc == LOAD(thread_entry) && f->pc != 0 ? OUTERMOST : unwind(w->space, &caller, place);
        if (how == OUTERMOST || how == LOST || (own && caller.sp <= f->sp)) {
            return how == OUTERMOST ? SONDE_WHOLE : SONDE_BAD_NATIVE;
        }
        *f = caller;
    }
    return MORE;
}

static int record_gap(walk *w) {
    w->flags |= SONDE_NATIVE_GAP;
    return record(w, SONDE_NATIVE, 0, -1);
}

// Native code above a Java frame that the VM has noted, so that the walk can go on there whatever happens here.
static int anchored_native(walk *w, frame f, unwinding how) {
    int outcome = native_frames(w, &f, how);
    return outcome == MORE || outcome == SONDE_TRUNCATED ? outcome : record_gap(w);
}

// Native code that has no Java caller, or was called without telling the VM, as compiled code calls a leaf function.
static int unanchored_native(walk *w, frame f, unwinding how) {
    int outcome = native_frames(w, &f, how);
    if (outcome == MORE) {
        outcome = guess(w, f, f, LOOSE);
    } else if (outcome == SONDE_BAD_NATIVE && w->in_java) {
        int sure = w->count;
        // If the return address is on top, the function that could not be unwound was called from Java.
        outcome = in_code_cache(peek(f.sp)) && may_have_called(peek(f.sp), 0)
                      ? guess(w, f, caller_of_frameless(f), LOOSE)
                      : MORE;
        outcome = outcome == MORE ? record_gap(w) : outcome;
        outcome = outcome == MORE ? search_for_caller(w, f, 0) : outcome;
        w->count = outcome == MORE ? sure : w->count;
    }
    return outcome == MORE ? SONDE_BAD_NATIVE : outcome;
}

// Where native code called Java. The VM saved there the Java frame that had called the native code, if any.
static int entry_frame(walk *w, frame *f, uintptr_t anchor, uintptr_t owner) {
    if (anchor < f->sp || anchor >= w->stack_base || owner != w->thread) {
        return SONDE_BAD_ENTRY;
    }
    frame java = anchored_frame(anchor);
    if (java.sp == 0) {
        return SONDE_WHOLE;
    }
    frame native = caller_at(f->fp + CALLER_SP);
    *f = java;
    return anchored_native(w, native, CALLED);
}

// ---- The interpreter ----

static int bytecode_index(uintptr_t method, uintptr_t bcp) {
    uintptr_t body = peek(method + vm.method_const);
    uintptr_t index = bcp - body - vm.const_size;
    return index < peek16(body + vm.const_code_size) ? (int)index : -1;
}

// The innermost frame keeps its place in a register, and stores it only when it calls.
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

static int interrupted_interpreter(walk *w, frame f) {
    int outcome = MORE;
    if (f.sp <= f.fp && f.sp > f.fp + INTERPRETER_FIXED_PART) {
        outcome = guess(w, f, caller_of_unfinished(w->context), SETTLED);
    }
    // While a method is entered or left, fp belongs to a caller, and not always to the nearest.
    if (outcome == MORE && (interpreted_method(w, f) == 0 || peek(f.fp + INTERPRETER_LAST_SP) != 0)) {
        outcome = guess_from_registers(w, f);
    }
    outcome = outcome == MORE ? interpreted_frame(w, &f, interpreter_bcp(w->context)) : outcome;
    return outcome == MORE ? walk_from(w, f, SETTLED) : outcome;
}

// ---- Compiled code ----

static remembered_call *memory_of(const walk *w, uintptr_t pc) {
    return &w->space->calls[mix(0, pc) % REMEMBERED_CALLS];
}

static uint64_t stamp_of(uintptr_t nmethod) {
    return session->generation + *(const volatile uint32_t *)(nmethod + vm.nmethod_id);
}

static bool is_remembered(const walk *w, uintptr_t pc) {
    const remembered_call *call = memory_of(w, pc);
    return call->pc == pc && pc != 0 && is_in_use(call->nmethod) && call->stamp == stamp_of(call->nmethod);
}

static bool called_something_else(uintptr_t return_address, uintptr_t method) {
    uintptr_t target =
        in_code_cache(return_address) && !in_interpreter(return_address) ? call_before(return_address) : 0;
    uintptr_t callee = find_blob(target);
    if (callee == 0) {
        return target > UNKNOWN_TARGET;
    }
    return is_nmethod(callee) && frame_bytes(callee) > CALLER_SP && peek(callee + vm.nmethod_method) != method;
}

// The caller of a compiled frame that is complete, but on which a slow path may have pushed registers.
static int slide_to_caller(walk *w, frame f, uintptr_t nmethod, bool has_scope) {
    // The slow paths that push much come after the last instruction that has a scope.
    uintptr_t reach = !has_scope ? MOST_PUSHED_BYTES : CALLER_SP;
    uintptr_t method = peek(nmethod + vm.nmethod_method);
    uintptr_t first = (f.sp + frame_bytes(nmethod) + WORD) & ~(uintptr_t)15;
    int outcome = MORE;
    if (!has_scope && call_before(f.pc) > UNKNOWN_TARGET && !in_code_cache(call_before(f.pc)) &&
        kind_of(nmethod) != NATIVE_WRAPPER) {
        frame caller = caller_at(first + next_release(f.pc));
        outcome = called_something_else(caller.pc, method) ? MORE : guess(w, f, caller, SETTLED);
    }
    for (uintptr_t sp = first; sp <= first + reach && sp < w->stack_base && outcome == MORE; sp += 16) {
        frame caller = caller_at(sp);
        bool likely = sp == first && has_scope;
        outcome = !likely && called_something_else(caller.pc, method) ? MORE : guess(w, f, caller, SETTLED);
    }
    // A call site may have been pointed elsewhere since it made this call.
    return outcome == MORE && !has_scope ? guess(w, f, caller_at(first), SETTLED) : outcome;
}

static int leave(walk *w, frame *f, uintptr_t nmethod, intptr_t size, bool has_scope, footing how) {
    if (how == SETTLED) {
        return *f = caller_at(f->sp + size), MORE;
    }
    int outcome = slide_to_caller(w, *f, nmethod, has_scope);
    return outcome == MORE ? SONDE_BAD_COMPILED : outcome;
}

static int recall(walk *w, frame *f, footing how) {
    const remembered_call *call = memory_of(w, f->pc);
    for (int i = 0; i < call->count; i++) {
        if (w->count == w->limit) {
            return SONDE_TRUNCATED;
        }
        w->space->frames[w->count++] = call->frames[i];
    }
    return leave(w, f, call->nmethod, call->frame_bytes, call->has_scope, how);
}

int compiled_frame(walk *w, frame *f, uintptr_t nmethod, footing how) {
    if (is_remembered(w, f->pc)) {
        return recall(w, f, how);
    }
    uint64_t stamp = stamp_of(nmethod);
    // The VM points the return address of a frame that awaits deoptimisation at a stub, and keeps the real one.
    bool redirected = f->pc >= nmethod + peek32(nmethod + vm.stubs_offset);
    uintptr_t pc = redirected ? peek(f->sp + peek32(nmethod + vm.nmethod_original_pc)) : f->pc;
    code_place place = pc - nmethod < peek32(nmethod + vm.blob_size) ? find_place(nmethod, pc) : (code_place){0, false};
    intptr_t size = frame_bytes(nmethod);
    bool has_records = find_place(nmethod, code_start(nmethod)).scope != 0;
    if (size < CALLER_SP || (has_records && !place.exact && !redirected && call_before(pc) == NO_CALL)) {
        return SONDE_BAD_COMPILED;
    }
    int first = w->count;
    int outcome = has_records ? MORE : continuation_method(w, nmethod);
    outcome = outcome == MORE ? record_scopes(w, nmethod, place.scope) : outcome;
    int count = w->count - first;
    if (outcome == MORE && has_records && !redirected && count <= REMEMBERED_FRAMES) {
        remembered_call *call = memory_of(w, f->pc);
        *call = (remembered_call){f->pc, nmethod, stamp, (int32_t)size, (int16_t)count, place.scope != 0, {{0}}};
        memcpy(call->frames, &w->space->frames[first], count * sizeof(ASGCT_CallFrame));
    }
    return outcome == MORE ? leave(w, f, nmethod, size, place.scope != 0, how) : outcome;
}

static int interrupted_compiled(walk *w, frame f, uintptr_t nmethod) {
    bool in_prologue = (intptr_t)(f.pc - code_start(nmethod)) < (int16_t)peek16(nmethod + vm.blob_frame_complete);
    bool frameless = only_return_address_pushed(f);
    bool edge = frameless || only_frame_pointer_pushed(f, in_prologue);
    // A call to interpreted code passes through a stub at the end of the caller, whose frame is then the next one.
    bool in_stubs = f.pc >= nmethod + peek32(nmethod + vm.stubs_offset);
    int first = w->count;
    int outcome = MORE;
    if (edge || in_prologue) {
        frame caller = frameless ? caller_of_frameless(f) : caller_at(f.sp + (edge ? CALLER_SP : frame_bytes(nmethod)));
        outcome = in_stubs && find_blob(caller.pc) == nmethod ? MORE : record_scopes(w, nmethod, 0);
        // Until the prologue has saved the frame pointer, its slot holds an old one.
        if (outcome == MORE && !edge) {
            outcome = guess(w, f, (frame){caller.pc, caller.sp, f.fp}, SETTLED);
        }
        outcome = outcome == MORE ? guess(w, f, caller, SETTLED) : outcome;
    }
    if (outcome == MORE) {
        w->count = first;
        bool old = (int32_t)peek32(nmethod + vm.nmethod_id) <= vm.last_old_id;
        code_place place = find_place(nmethod, f.pc);
        w->flags |= old && kind_of(nmethod) != NATIVE_WRAPPER ? SONDE_OLD_CODE : 0;
        outcome = record_scopes(w, nmethod, place.scope);
        outcome = outcome == MORE ? slide_to_caller(w, f, nmethod, place.scope != 0) : outcome;
    }
    return outcome == MORE ? SONDE_BAD_COMPILED : outcome;
}

// ---- Stubs ----

// For the stubs through which native code calls Java, and those that the VM calls for its own work.
static int through_native_caller(walk *w, frame f) {
    int count = w->count;
    frame callers[] = {caller_of_frameless(f), caller_at(f.sp + CALLER_SP), caller_at(f.fp + CALLER_SP)};
    for (size_t i = 0; i < sizeof callers / sizeof *callers; i++) {
        if (callers[i].sp > f.sp && !in_code_cache(callers[i].pc) && call_before(callers[i].pc) != NO_CALL) {
            int outcome = unanchored_native(w, callers[i], CALLED);
            if (believable(outcome)) {
                return outcome;
            }
            w->count = count;
        }
    }
    return MORE;
}

static bool enters_java(uintptr_t pc, blob_kind kind) {
    enum { CALL_STUB_REACH = 256 };
    return pc - (vm.call_return_at - CALL_STUB_REACH) < (uintptr_t)2 * CALL_STUB_REACH || kind == UPCALL_STUB;
}

// The room that a stub has made but not yet filled holds old return addresses, so its frame pointer comes first.
static int by_own_frame_pointer(walk *w, frame f, uintptr_t blob) {
    if (f.fp < f.sp || f.fp - f.sp > MOST_SEARCHED_BYTES) {
        return MORE;
    }
    frame caller = caller_at(f.fp + CALLER_SP);
    bool fits = (intptr_t)(caller.sp - f.sp) == frame_bytes(blob);
    bool called = in_code_cache(caller.pc) && find_blob(call_before(caller.pc)) == blob;
    return fits || called ? guess(w, f, caller, LOOSE) : MORE;
}

static int stub_frame(walk *w, frame *f, uintptr_t blob, footing how) {
    blob_kind kind = kind_of(blob);
    if (kind == UPCALL_STUB) {
        uintptr_t anchor = can(SONDE_CAN_UPCALLS) ? f->sp + peek32(blob + vm.upcall_frame_data) : 0;
        return entry_frame(w, f, anchor, peek(anchor + vm.anchor_size));
    }
    if (kind == CONTINUATION_STUBS) {
        return continuation_stub(w, call_before(f->pc) == NO_CALL);
    }
    intptr_t size = frame_bytes(blob);
    if (size < CALLER_SP && call_before(f->pc) == NO_CALL) {
        return SONDE_BAD_STUB;
    }
    int outcome = record_stub(w, f->pc, blob);
    if (outcome == MORE && size >= CALLER_SP) {
        outcome = guess(w, *f, caller_at(f->sp + size), how);
    }
    outcome = outcome == MORE ? by_own_frame_pointer(w, *f, blob) : outcome;
    outcome = outcome == MORE ? search_for_caller(w, *f, blob) : outcome;
    return outcome == MORE ? SONDE_BAD_STUB : outcome;
}

static int interrupted_stub(walk *w, frame f, uintptr_t blob) {
    blob_kind kind = kind_of(blob);
    int outcome = record_stub(w, f.pc, blob);
    if (outcome == MORE && kind == CONTINUATION_STUBS) {
        return continuation_stub(w, false);
    }
    if (outcome == MORE && (!w->in_java || enters_java(f.pc, kind))) {
        outcome = through_native_caller(w, f);
    }
    outcome = outcome == MORE ? by_own_frame_pointer(w, f, blob) : outcome;
    // An adapter that has made room for arguments leaves a copy of the return address where it was.
    if (outcome == MORE && kind == ADAPTER) {
        outcome = guess(w, f, moving_caller(w->context, 0), SETTLED);
    }
    outcome = outcome == MORE ? guess(w, f, caller_of_frameless(f), LOOSE) : outcome;
    if (outcome == MORE && kind != STUB_ROUTINES) {
        outcome = guess_from_registers(w, f);
    }
    // A leaf function of the VM's may call or jump to a stub too, while the thread still counts as in Java.
    frame caller = caller_of_frameless(f);
    if (outcome == MORE && only_return_address_pushed(f) && !in_code_cache(caller.pc) &&
        call_before(caller.pc) != NO_CALL) {
        int count = w->count;
        outcome = unanchored_native(w, caller, CALLED);
        w->count = believable(outcome) ? w->count : count;
        outcome = believable(outcome) ? outcome : MORE;
    }
    outcome = outcome == MORE ? search_for_caller(w, f, blob) : outcome;
    return outcome == MORE ? SONDE_BAD_STUB : outcome;
}

// ---- The walk ----

static int step(walk *w, frame *f, footing how) {
    if (is_remembered(w, f->pc)) {
        return recall(w, f, how);
    }
    if (in_interpreter(f->pc)) {
        return interpreted_frame(w, f, 0);
    }
    if (f->pc == (uintptr_t)vm.call_return_at) {
        uintptr_t wrapper = peek(f->fp + ENTRY_WRAPPER);
        return entry_frame(w, f, wrapper + vm.wrapper_anchor, peek(wrapper));
    }
    uintptr_t blob = find_blob(f->pc);
    if (blob == 0) {
        return SONDE_BAD_COMPILED;
    }
    return is_nmethod(blob) ? compiled_frame(w, f, blob, how) : stub_frame(w, f, blob, how);
}

static int walk_from(walk *w, frame f, footing first) {
    for (footing how = first;; how = SETTLED) {
        uintptr_t callee_sp = f.sp;
        int outcome = step(w, &f, how);
        if (outcome != MORE) {
            return outcome;
        }
        if (f.sp <= callee_sp || f.sp >= w->stack_base) {
            return SONDE_BAD_ENTRY;
        }
    }
}

static int interrupted_code(walk *w, frame f) {
    if (in_interpreter(f.pc)) {
        return interrupted_interpreter(w, f);
    }
    uintptr_t blob = find_blob(f.pc);
    if (blob == 0) {
        return SONDE_BAD_STUB;
    }
    return is_nmethod(blob) ? interrupted_compiled(w, f, blob) : interrupted_stub(w, f, blob);
}

static int walk_interrupted(walk *w, frame anchored) {
    frame top = interrupted_frame(w->context);
    if (!in_code_cache(top.pc)) {
        if (anchored.sp == 0) {
            return unanchored_native(w, top, INTERRUPTED);
        }
        int outcome = anchored_native(w, top, INTERRUPTED);
        return outcome == MORE ? walk_from(w, anchored, SETTLED) : outcome;
    }
    // Generated code sets the anchor a little before it is whole, and runs on below it when the VM calls a stub.
    bool below_anchor = top.sp + CALLER_SP < anchored.sp;
    int outcome = below_anchor ? guess(w, top, anchored, SETTLED) : MORE;
    return outcome == MORE ? interrupted_code(w, top) : outcome;
}

int walk_stack(workspace *space, uintptr_t thread, const ucontext_t *context, int limit, sonde_sample *sample) {
    walk w = {.space = space, .context = context, .thread = thread, .limit = limit, .count = sample->frame_count};
    frame anchored = {0, 0, 0};
    if (thread != 0) {
        w.stack_base = peek(thread + vm.thread_stack_base);
        w.in_java = is_in_java(thread);
        anchored = anchored_frame(thread + vm.thread_anchor);
    }
    w.anchored_pc = anchored.pc;
    int outcome = context != NULL ? walk_interrupted(&w, anchored) : walk_from(&w, anchored, SETTLED);
    sample->frame_count = w.count;
    sample->flags |= w.flags | (w.in_java ? SONDE_IN_JAVA : 0);
    return outcome;
}
