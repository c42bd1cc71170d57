// Decodes single frames whose place is known, on a thread's stack or on the heap.
#pragma once

#include "hotspot/code_cache.h"
#include "jvm/unwind.h"
#include "records.h"

typedef struct {
    trace found;
    const ucontext_t *context; // NULL for a walk from the last Java frame
    uintptr_t thread;
    uintptr_t stack_base;
    bool in_java;          // if not, the thread has no Java frames but those from its anchor on
    uintptr_t anchored_pc; // where it left Java
    bool yielding;         // it is freezing its frames
    bool was_jumped_to;    // the last frame is a stub whose return address follows no call
    int guesses, nesting;
} walk;

// What a compiled frame turned out to be.
typedef struct {
    uintptr_t nmethod;
    intptr_t size;
    bool has_scope;
} compiled_shape;

// These record frames, and return MORE or how the walk ends.
int record_stub(walk *w, uintptr_t pc, uintptr_t blob);
// The methods that were inlined at a place in compiled code, and then the compiled method itself.
int record_scopes(walk *w, uintptr_t nmethod, uintptr_t scope);
// For a frame that stands at a call. The nmethod may be 0 if the call is cached.
int record_compiled(walk *w, frame f, uintptr_t nmethod, compiled_shape *shape);
// For the native method through which a carrier enters a virtual thread, and for the one through which it leaves.
int continuation_method(walk *w, uintptr_t nmethod);
// This one moves on to the caller too. The innermost frame keeps its place in a register; for the others that is 0.
int interpreted_frame(walk *w, frame *f, uintptr_t live_bcp);

// Whether this return address has been decoded before, and its code is still there.
bool is_cached(const walk *w, uintptr_t pc);
// The method of the interpreted frame at the frame pointer, or 0.
uintptr_t interpreted_method(const walk *w, frame f);
