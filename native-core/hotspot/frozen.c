// A virtual thread's frames that lie frozen on the heap: in a list of chunks, innermost first, each a piece of stack.
#include "hotspot/frozen.h"

#include "hotspot/names.h"
#include "hotspot/threads.h"

enum { MAX_CHUNKS = 1 << 16 };

// In a chunk, an interpreted frame's pointers count words from where they are stored, or from the frame pointer.
static int frozen_interpreted(walk *w, frame *f, uintptr_t *saved_fp_at, uintptr_t end) {
    uintptr_t fp = *saved_fp_at + peek(*saved_fp_at) * WORD;
    bool last = fp + peek(fp + INTERPRETER_LOCALS) * WORD + WORD >= end;
    f->fp = fp;
    int outcome = interpreted_frame(w, f, 0);
    f->sp = last ? end : fp + f->sp * WORD;
    *saved_fp_at = fp + SAVED_FP;
    return outcome;
}

static int frozen_compiled(walk *w, frame *f, uintptr_t *saved_fp_at) {
    uintptr_t blob = find_blob(f->pc);
    int outcome = SONDE_BAD_COMPILED;
    if (blob != 0 && is_nmethod(blob)) {
        compiled_shape shape = {.size = 0};
        outcome = record_compiled(w, *f, blob, &shape);
        *f = caller_at(f->sp + shape.size);
    } else if (blob != 0 && frame_bytes(blob) >= CALLER_SP) {
        // A thread that waits for a monitor is frozen inside the stub that asked for it.
        outcome = record_stub(w, f->pc, blob);
        *f = caller_at(f->sp + frame_bytes(blob));
    }
    *saved_fp_at = f->sp - CALLER_SP;
    return outcome;
}

static int chunk_frames(walk *w, uintptr_t chunk) {
    uintptr_t start = chunk + vm.chunk_start;
    uintptr_t words = vm.chunk_bottom < 0 ? peek32(chunk + vm.chunk_size) - peek32(chunk + vm.chunk_arguments)
                                          : peek32(chunk + vm.chunk_bottom);
    uintptr_t end = start + words * WORD;
    frame f = caller_at(start + (uintptr_t)peek32(chunk + vm.chunk_sp) * WORD);
    uintptr_t saved_fp_at = f.sp - CALLER_SP;
    // The frames that are being frozen are on the carrier's stack too, and have been recorded from there.
    int outcome = f.sp < end && f.pc == w->anchored_pc && w->context != NULL ? SONDE_SWITCHING : MORE;
    w->stack_base = end + CALLER_SP;
    w->anchored_pc = f.sp < end ? 0 : w->anchored_pc;
    for (uintptr_t callee_sp = 0; outcome == MORE && f.sp + CALLER_SP < end;) {
        if (f.sp <= callee_sp) {
            return SONDE_BAD_FROZEN;
        }
        callee_sp = f.sp;
        outcome =
            in_interpreter(f.pc) ? frozen_interpreted(w, &f, &saved_fp_at, end) : frozen_compiled(w, &f, &saved_fp_at);
    }
    return outcome;
}

// Whatever goes wrong on the heap, the frames from the carrier's stack are still sure.
static int frozen_frames(walk *w, uintptr_t virtual_thread, uint64_t epoch) {
    if (!can(SONDE_CAN_FROZEN_FRAMES)) {
        return SONDE_BAD_FROZEN;
    }
    int sure = w->found.count;
    int outcome = epoch == 0 ? SONDE_HEAP_MOVING : MORE;
    uintptr_t chunk = heap_field(heap_field(virtual_thread, vm.virtual_continuation), vm.continuation_tail);
    for (int i = 0; chunk != 0 && outcome == MORE && i < MAX_CHUNKS; i++) {
        outcome = chunk_frames(w, chunk);
        chunk = heap_field(chunk, vm.chunk_parent);
    }
    if (outcome == MORE) {
        bool entered =
            w->found.count > sure && method_is_named(w->found.space->frames[w->found.count - 1].method_id, "enter");
        outcome = w->found.count == 0 ? SONDE_UNSTARTED : SONDE_BAD_FROZEN;
        if (entered) {
            outcome = SONDE_WHOLE;
        }
    }
    if (heap_epoch() != epoch) {
        outcome = SONDE_HEAP_MOVING;
    }
    if (outcome == SONDE_WHOLE || outcome == SONDE_TRUNCATED || outcome == RING_FULL || outcome == SONDE_UNSTARTED) {
        w->found.flags |= SONDE_FROZEN;
        return outcome;
    }
    w->found.count = sure;
    return outcome == SONDE_HEAP_MOVING || outcome == SONDE_SWITCHING ? outcome : SONDE_BAD_FROZEN;
}

int continuation_stub(walk *w, bool at_return_barrier) {
    w->found.flags |= SONDE_VIRTUAL;
    if (!at_return_barrier || w->yielding) {
        return SONDE_SWITCHING;
    }
    uint64_t epoch = heap_epoch();
    return frozen_frames(w, mounted_thread(w->thread), epoch);
}

int walk_frozen(workspace *space, uintptr_t virtual_thread, uint64_t epoch, int limit, sonde_sample *sample) {
    walk w = {.found = {space, limit, 0, 0}};
    int outcome = frozen_frames(&w, virtual_thread, epoch);
    READ_BARRIER();
    sample->frame_count = w.found.count;
    sample->flags |= w.found.flags;
    return outcome;
}
