// Steps from a native frame to its caller, by the .eh_frame of its library.
#include "jvm/unwind.h"

#include "jvm/layout.h"
#include "os/libraries.h"
#include "os/thread_hooks.h"

static uintptr_t eh_frame_hdr_for(cached_segments *known, uintptr_t pc, uint64_t unloadings) {
    if (known->unloadings != unloadings) {
        *known = (cached_segments){.unloadings = unloadings};
    }
    for (int i = 0; i < CACHED_SEGMENTS; i++) {
        if (pc >= known->segments[i].start && pc < known->segments[i].end) {
            return known->segments[i].eh_frame_hdr;
        }
    }
    code_segment found = segment_around(pc);
    if (found.end != 0) {
        known->segments[known->next] = found;
        known->next = (known->next + 1) % CACHED_SEGMENTS;
    }
    return found.eh_frame_hdr;
}

static unwind_rule rule_at(workspace *space, uintptr_t pc) {
    uint64_t unloadings = LOAD(libraries_unloaded);
    cached_rule *memory = &space->rules[mix(0, pc) % CACHED_RULES];
    uint64_t key = mix(mix(0, unloadings), pc);
    if (memory->key != key) {
        *memory = (cached_rule){key, find_unwind_rule(eh_frame_hdr_for(&space->libraries, pc, unloadings), pc)};
    }
    return memory->rule;
}

// Without a rule, the frame pointer is all there is. A function that keeps none leaves its caller's, which may be
// that of a Java frame far up the stack.
static unwinding by_frame_pointer(frame *f) {
    if (f->fp < f->sp || f->fp - f->sp > LARGEST_FRAME || f->fp % WORD != 0) {
        return LOST;
    }
    frame caller = caller_at(f->fp + CALLER_SP);
    uintptr_t target = call_before(caller.pc);
    *f = caller;
    return target == NO_CALL || (in_code_cache(caller.pc) && in_code_cache(target)) ? LOST : LINKED;
}

// Moves from a native frame to the one below. The place is the pc whose rule applies. The link register is 0 where
// it is not known.
static unwinding unwind(workspace *space, frame *f, uintptr_t place, unwinding how, uintptr_t link) {
    unwind_rule rule = rule_at(space, place);
    if (rule.kind == RULE_NONE && link != 0 && is_undescribed_leaf(*f, link)) {
        rule.kind = RULE_SP;
    }
    // With a link register, a frame pointer may point anywhere in its frame, and so does not give the caller's stack
    // pointer. But the caller's own points at where that has saved the next.
    if (HAS_LINK_REGISTER && how == LINKED && rule.kind == RULE_SP && rule.saved_fp != 0) {
        rule.kind = RULE_FP;
        rule.bytes = rule.saved_fp;
    }
    uintptr_t bytes = rule.bytes;
    uintptr_t saved_fp = rule.saved_fp;
    uintptr_t sp = 0;
    switch (rule.kind) {
    case RULE_SP:
        sp = f->sp + bytes;
        break;
    case RULE_FP:
        sp = f->fp + bytes;
        break;
    case RULE_PLT:
        sp = f->sp + (plt_has_pushed(f->pc) ? CALLER_SP : WORD);
        break;
    case RULE_OUTERMOST:
        return OUTERMOST;
    case RULE_SIGNAL:
        *f = saved_by_signal(f->sp);
        return INTERRUPTED;
    case RULE_REALIGNED:
        sp = peek(f->fp - bytes);
        saved_fp = sp - f->fp;
        break;
    default:
        return by_frame_pointer(f);
    }
    if ((sp == f->sp && rule.saved_return != 0) || sp - f->sp > LARGEST_FRAME) {
        return LOST;
    }
    // An epilogue that has popped the frame pointer still says where it was. The red zone keeps that word intact.
    uintptr_t pc = rule.saved_return == 0 ? link : without_signature(peek(sp - rule.saved_return));
    *f = (frame){pc, sp, saved_fp == 0 ? f->fp : peek(sp - saved_fp)};
    return f->pc == 0 ? LOST : CALLED;
}

// The core's own code, as the linker bounds it. It lies under the threads that began while Sonde was loaded.
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
extern const char __ehdr_start[] __attribute__((visibility("hidden"))), __etext[] __attribute__((visibility("hidden")));

int native_frames(trace *t, frame *f, const ucontext_t *context) {
    unwinding how = context != NULL ? INTERRUPTED : CALLED;
    uintptr_t link = context != NULL ? link_register(context) : 0;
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
        // What lies under the VM's entry for its threads is the same for all, and of no interest.
        how = f->pc == LOAD(thread_entry) && f->pc != 0 ? OUTERMOST : unwind(t->space, &caller, place, how, link);
        if (how == OUTERMOST || how == LOST || (own && link == 0 && caller.sp <= f->sp)) {
            return how == OUTERMOST ? SONDE_WHOLE : SONDE_BAD_NATIVE;
        }
        *f = caller;
        link = 0;
    }
    return MORE;
}
