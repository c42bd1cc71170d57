// Sonde's own stack walker. Each kind of frame has a function that records the frame and moves to its caller.
//
// At a call, a frame's size is known. Anywhere else it is not: there the walker makes guesses, the likeliest first,
// and believes only one from which the whole rest of the stack checks out.
#include "hotspot/walker.h"

#include "hotspot/frames.h"
#include "hotspot/frozen.h"
#include "hotspot/names.h"
#include "hotspot/threads.h"

enum {
    MAX_GUESSES = 64,
    MAX_NESTED_GUESSES = 6,
    MAX_PUSHED_BYTES = 3072, // what a slow path in compiled code may push: every register
    MAX_SEARCHED_BYTES = 16384
};

// Whether a frame stands at a call that the VM knows as one, so that nothing is pushed on top of it.
typedef enum { AT_CALL, ANYWHERE } frame_state;

static int walk_from(walk *w, frame f, frame_state first);

// A walk that gets as far as the frozen frames has checked out, whatever becomes of it there.
static bool believable(int outcome) {
    return outcome == SONDE_WHOLE || outcome == SONDE_TRUNCATED || outcome == RING_FULL || outcome == SONDE_SWITCHING ||
           outcome == SONDE_HEAP_MOVING || outcome == SONDE_BAD_FROZEN;
}

// ---- Guessing ----

// Finishes the walk from a guessed caller, or leaves the walk as it was and returns MORE.
static int guess(walk *w, frame callee, frame caller, frame_state how) {
    if (caller.sp < callee.sp || caller.sp >= w->stack_base || !in_code_cache(caller.pc) || w->guesses == MAX_GUESSES ||
        w->nesting == MAX_NESTED_GUESSES) {
        return MORE;
    }
    int count = w->found.count;
    int flags = w->found.flags;
    w->guesses++;
    w->nesting++;
    int outcome = walk_from(w, caller, how);
    w->nesting--;
    if (believable(outcome)) {
        return outcome;
    }
    w->found.count = count;
    w->found.flags = flags;
    return MORE;
}

static int guess_from_registers(walk *w, frame top) {
    int outcome = MORE;
    for (int i = 0; i < MOVING_CALLERS && outcome == MORE; i++) {
        outcome = guess(w, top, moving_caller(w->context, i), AT_CALL);
    }
    return outcome;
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
    uintptr_t end = f.sp + MAX_SEARCHED_BYTES < w->stack_base ? f.sp + MAX_SEARCHED_BYTES : w->stack_base;
    uintptr_t top = blob == 0 ? 0 : f.sp + CALLER_SP + pushed_on_frame(f.pc);
    int outcome = MORE;
    for (uintptr_t sp = f.sp + WORD; sp < end && outcome == MORE; sp += WORD) {
        frame caller = caller_at(sp);
        if (sp == by_frame_pointer) {
            outcome = guess(w, f, caller, ANYWHERE);
        } else if (in_code_cache(caller.pc) && caller.pc != (uintptr_t)vm.call_return_at &&
                   (sp <= top || may_have_called(caller.pc, blob))) {
            // A method may have jumped to a stub, with the return address of its own caller still on top.
            outcome = guess(w, f, (frame){caller.pc, sp, f.fp}, ANYWHERE);
            if (outcome == MORE) {
                outcome = guess(w, f, caller, ANYWHERE);
            }
        }
    }
    return outcome;
}

// ---- Native code ----

static frame anchored_frame(uintptr_t anchor) {
    frame f = {peek(anchor + vm.anchor_pc), peek(anchor + vm.anchor_sp), peek(anchor + vm.anchor_fp)};
    f.pc = f.pc == 0 ? return_address_below(f.sp) : without_signature(f.pc);
    return f;
}

static int record_gap(walk *w) {
    w->found.flags |= SONDE_NATIVE_GAP;
    return record_frame(&w->found, SONDE_NATIVE, 0, -1);
}

// Native code above a Java frame that the VM has noted, so that the walk can go on there whatever happens here.
static int anchored_native(walk *w, frame f, unwinding how) {
    int outcome = native_frames(&w->found, &f, how == INTERRUPTED ? w->context : NULL);
    return outcome == MORE || outcome == SONDE_TRUNCATED ? outcome : record_gap(w);
}

// Native code that has no Java caller, or was called without telling the VM, as compiled code calls a leaf function.
static int unanchored_native(walk *w, frame f, unwinding how) {
    int outcome = native_frames(&w->found, &f, how == INTERRUPTED ? w->context : NULL);
    if (outcome == MORE) {
        outcome = guess(w, f, f, ANYWHERE);
    } else if (outcome == SONDE_BAD_NATIVE && w->in_java) {
        int sure = w->found.count;
        // If the return address is at hand, the function that could not be unwound was called from Java.
        frame caller = caller_of_frameless(w->context, f);
        outcome = in_code_cache(caller.pc) && may_have_called(caller.pc, 0) ? guess(w, f, caller, ANYWHERE) : MORE;
        if (outcome == MORE) {
            outcome = record_gap(w);
        }
        if (outcome == MORE) {
            outcome = search_for_caller(w, f, 0);
        }
        w->found.count = outcome == MORE ? sure : w->found.count;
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

// On arm64, an interpreted caller's stack pointer leaves room for its deepest expression, and the callee's frame lies
// in that room. Such a caller is found by its frame pointer anyway.
static int interpreted_on_stack(walk *w, frame *f, uintptr_t live_bcp) {
    // There, it also makes a small frame of its own around a collector's slow path.
    if (HAS_LINK_REGISTER && f->fp - f->sp < MAX_PUSHED_BYTES && interpreted_method(w, *f) == 0) {
        f->fp = peek(f->fp + SAVED_FP);
    }
    uintptr_t end = f->fp + CALLER_SP;
    int outcome = interpreted_frame(w, f, live_bcp);
    if (outcome == MORE && f->sp < end && in_interpreter(f->pc)) {
        f->sp = end;
    }
    return outcome;
}

static int interrupted_interpreter(walk *w, frame f) {
    int outcome = MORE;
    if (is_unfinished(f)) {
        outcome = guess(w, f, caller_of_unfinished(w->context), AT_CALL);
    }
    // While a method is entered or left, fp belongs to a caller, and not always to the nearest.
    if (outcome == MORE && (interpreted_method(w, f) == 0 || peek(f.fp + INTERPRETER_LAST_SP) != 0)) {
        outcome = guess_from_registers(w, f);
    }
    if (outcome == MORE) {
        outcome = interpreted_on_stack(w, &f, interpreter_bcp(w->context));
    }
    return outcome == MORE ? walk_from(w, f, AT_CALL) : outcome;
}

// ---- Compiled code ----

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
    uintptr_t reach = !has_scope ? MAX_PUSHED_BYTES : CALLER_SP;
    uintptr_t method = peek(nmethod + vm.nmethod_method);
    uintptr_t first = (f.sp + pushed_on_frame(f.pc) + frame_bytes(nmethod) + WORD) & -(uintptr_t)STACK_ALIGNMENT;
    int outcome = MORE;
    if (!has_scope && call_before(f.pc) > UNKNOWN_TARGET && !in_code_cache(call_before(f.pc)) &&
        kind_of(nmethod) != NATIVE_WRAPPER) {
        frame caller = caller_at(first + next_release(f.pc));
        outcome = called_something_else(caller.pc, method) ? MORE : guess(w, f, caller, AT_CALL);
    }
    for (uintptr_t sp = first; sp <= first + reach && sp < w->stack_base && outcome == MORE; sp += STACK_ALIGNMENT) {
        frame caller = caller_at(sp);
        bool likely = sp == first && has_scope;
        outcome = !likely && called_something_else(caller.pc, method) ? MORE : guess(w, f, caller, AT_CALL);
    }
    // A call site may have been pointed elsewhere since it made this call.
    return outcome == MORE && !has_scope ? guess(w, f, caller_at(first), AT_CALL) : outcome;
}

static int compiled_frame(walk *w, frame *f, uintptr_t nmethod, frame_state how) {
    compiled_shape shape;
    int outcome = record_compiled(w, *f, nmethod, &shape);
    if (outcome != MORE) {
        return outcome;
    }
    if (how == AT_CALL) {
        *f = caller_at(f->sp + shape.size);
        return MORE;
    }
    outcome = slide_to_caller(w, *f, shape.nmethod, shape.has_scope);
    return outcome == MORE ? SONDE_BAD_COMPILED : outcome;
}

static int interrupted_compiled(walk *w, frame f, uintptr_t nmethod) {
    bool in_prologue = (intptr_t)(f.pc - code_start(nmethod)) < (int16_t)peek16(nmethod + vm.blob_frame_complete);
    // A call to interpreted code passes through a stub at the end of the caller, whose frame is then the next one.
    bool in_stubs = f.pc >= nmethod + peek32(nmethod + vm.stubs_offset);
    code_section elsewhere = in_stubs ? STUBS : BODY;
    frame at_edge = caller_at_edge(w->context, in_prologue ? PROLOGUE : elsewhere, code_start(nmethod));
    bool edge = at_edge.sp != 0;
    int first = w->found.count;
    int outcome = MORE;
    // Frames that are being frozen are on the stack and on the heap at once.
    w->yielding = method_is_named(peek(nmethod + vm.nmethod_method), "doYield");
    if (edge || in_prologue) {
        frame caller = edge ? at_edge : caller_at(f.sp + frame_bytes(nmethod));
        outcome = in_stubs && find_blob(caller.pc) == nmethod ? MORE : record_scopes(w, nmethod, 0);
        // Until the prologue has saved the frame pointer, its slot holds an old one.
        if (outcome == MORE && !edge) {
            outcome = guess(w, f, (frame){caller.pc, caller.sp, f.fp}, AT_CALL);
        }
        if (outcome == MORE) {
            outcome = guess(w, f, caller, AT_CALL);
        }
    }
    if (outcome == MORE) {
        w->found.count = first;
        bool old = (int32_t)peek32(nmethod + vm.nmethod_id) <= vm.last_old_id;
        code_place place = find_place(nmethod, f.pc);
        w->found.flags |= old && kind_of(nmethod) != NATIVE_WRAPPER ? SONDE_OLD_CODE : 0;
        w->found.flags |= !old && is_at_boxing(nmethod, place.scope) ? SONDE_AT_BOXING : 0;
        outcome = record_scopes(w, nmethod, place.scope);
        if (outcome == MORE) {
            outcome = slide_to_caller(w, f, nmethod, place.scope != 0);
        }
    }
    return outcome == MORE ? SONDE_BAD_COMPILED : outcome;
}

// ---- Stubs ----

// For the stubs through which native code calls Java, and those that the VM calls for its own work.
static int through_native_caller(walk *w, frame f) {
    int count = w->found.count;
    frame callers[] = {caller_of_frameless(w->context, f), caller_at(f.sp + CALLER_SP), caller_at(f.fp + CALLER_SP)};
    for (size_t i = 0; i < sizeof callers / sizeof *callers; i++) {
        if (callers[i].sp >= f.sp && !in_code_cache(callers[i].pc) && call_before(callers[i].pc) != NO_CALL) {
            int outcome = unanchored_native(w, callers[i], CALLED);
            if (believable(outcome)) {
                return outcome;
            }
            w->found.count = count;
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
    if (f.fp < f.sp || f.fp - f.sp > MAX_SEARCHED_BYTES) {
        return MORE;
    }
    frame caller = caller_at(f.fp + CALLER_SP);
    bool fits = (intptr_t)(caller.sp - f.sp) == frame_bytes(blob);
    bool called = in_code_cache(caller.pc) && find_blob(call_before(caller.pc)) == blob;
    return fits || called ? guess(w, f, caller, ANYWHERE) : MORE;
}

static int stub_frame(walk *w, frame *f, uintptr_t blob, frame_state how) {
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
    if (outcome == MORE) {
        outcome = by_own_frame_pointer(w, *f, blob);
    }
    if (outcome == MORE) {
        outcome = search_for_caller(w, *f, blob);
    }
    return outcome == MORE ? SONDE_BAD_STUB : outcome;
}

// A poll in a loop faults, and the VM's handler sends the thread to the stub with no return address. The stub makes
// room for one, and fills it only after it has saved the registers.
static int from_poll(walk *w, frame f, uintptr_t blob) {
    uintptr_t poll = peek(w->thread + vm.thread_poll_pc);
    if (vm.thread_poll_pc < 0 || !is_nmethod(find_blob(poll))) {
        return MORE;
    }
    frame callers[] = {{poll, f.sp, f.fp},
                       {poll, f.sp + WORD, f.fp},
                       {poll, f.sp + CALLER_SP, f.fp},
                       {poll, f.fp + CALLER_SP, peek(f.fp)}};
    size_t first = f.pc == code_start(blob) ? 0 : 1;
    int outcome = MORE;
    for (size_t i = first; i < sizeof callers / sizeof *callers && outcome == MORE; i++) {
        outcome = guess(w, f, callers[i], AT_CALL);
    }
    return outcome;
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
    if (outcome == MORE) {
        outcome = by_own_frame_pointer(w, f, blob);
    }
    // An adapter that has made room for arguments leaves a copy of the return address where it was.
    if (outcome == MORE && kind == ADAPTER) {
        outcome = guess(w, f, moving_caller(w->context, 0), AT_CALL);
    }
    if (outcome == MORE) {
        frame frameless = caller_of_frameless(w->context, f);
        frameless.sp += pushed_on_frame(f.pc);
        outcome = guess(w, f, frameless, ANYWHERE);
    }
    if (outcome == MORE && kind == SAFEPOINT_STUB) {
        outcome = from_poll(w, f, blob);
    }
    if (outcome == MORE && kind != STUB_ROUTINES) {
        outcome = guess_from_registers(w, f);
    }
    // A leaf function of the VM's may call or jump to a stub too, while the thread still counts as in Java.
    frame caller = caller_of_frameless(w->context, f);
    if (outcome == MORE && may_be_frameless(f) && !in_code_cache(caller.pc) && call_before(caller.pc) != NO_CALL) {
        int count = w->found.count;
        outcome = unanchored_native(w, caller, CALLED);
        w->found.count = believable(outcome) ? w->found.count : count;
        outcome = believable(outcome) ? outcome : MORE;
    }
    if (outcome == MORE) {
        outcome = search_for_caller(w, f, blob);
    }
    return outcome == MORE ? SONDE_BAD_STUB : outcome;
}

// ---- The walk ----

static int step(walk *w, frame *f, frame_state how) {
    if (is_cached(w, f->pc)) {
        return compiled_frame(w, f, 0, how);
    }
    if (in_interpreter(f->pc)) {
        return interpreted_on_stack(w, f, 0);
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

static int walk_from(walk *w, frame f, frame_state first) {
    for (frame_state how = first;; how = AT_CALL) {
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
        return outcome == MORE ? walk_from(w, anchored, AT_CALL) : outcome;
    }
    // Generated code sets the anchor a little before it is whole, and runs on below it when the VM calls a stub.
    bool below_anchor = top.sp + CALLER_SP < anchored.sp;
    int outcome = below_anchor ? guess(w, top, anchored, AT_CALL) : MORE;
    return outcome == MORE ? interrupted_code(w, top) : outcome;
}

int walk_stack(workspace *space, uintptr_t thread, const ucontext_t *context, int limit, sonde_sample *sample) {
    walk w = {.found = {space, limit, sample->frame_count, 0}, .context = context, .thread = thread};
    frame anchored = {0, 0, 0};
    if (thread != 0) {
        w.stack_base = peek(thread + vm.thread_stack_base);
        w.in_java = is_in_java(thread);
        anchored = anchored_frame(thread + vm.thread_anchor);
    }
    w.anchored_pc = anchored.pc;
    int outcome = context != NULL ? walk_interrupted(&w, anchored) : walk_from(&w, anchored, AT_CALL);
    sample->frame_count = w.found.count;
    sample->flags |= w.found.flags | (w.in_java ? SONDE_IN_JAVA : 0);
    return outcome;
}
