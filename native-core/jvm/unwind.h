// Walks native frames.
#pragma once

#include "arch/frames.h"
#include "workspace.h"

enum { MORE = 0 }; // beside the sonde_outcomes: go on with the caller
enum { LARGEST_FRAME = 1 << 23 };

// The frames that a walk has found so far, in its workspace.
typedef struct {
    workspace *space;
    int limit, count;
    int flags; // a set of sonde_sample_flag
} trace;

static inline int record_frame(trace *t, uint32_t tag, uintptr_t id, int bci) {
    if (t->count == t->limit) {
        return SONDE_TRUNCATED;
    }
    t->space->frames[t->count] = (ASGCT_CallFrame){bci, tag, id};
    t->count++;
    return MORE;
}

// How a frame came to leave off, or why there is none. One that is LINKED was called too, but found by a frame pointer.
typedef enum { CALLED, LINKED, INTERRUPTED, OUTERMOST, LOST } unwinding;

// Records native frames. Returns MORE on reaching generated code, and SONDE_WHOLE on reaching the thread's entry.
// The frame is left at the last one that is sure. The context is NULL unless that frame is the one it interrupted.
int native_frames(trace *t, frame *f, const ucontext_t *context);
