// What the two halves of the walker share: walker.c for a thread's stack, frozen.c for frames on the heap.
#pragma once

#include "x86_64.h"

enum { MORE = 0 }; // beside the sonde_outcomes: go on with the caller

typedef struct {
    workspace *space;
    const ucontext_t *context;
    uintptr_t thread;
    uintptr_t stack_base;
    bool in_java;          // if not, the thread has no Java frames but those from its anchor on
    uintptr_t anchored_pc; // where it left Java
    bool yielding;         // it is freezing its frames
    int limit, count, flags, guesses, nesting;
} walk;

// Whether a frame stands at a call that the VM knows as one, so that nothing is pushed on top of it.
typedef enum { SETTLED, LOOSE } footing;

// Each of these records a frame, and the last two move on to its caller. They return MORE, or how the walk ends.
int record_stub(walk *w, uintptr_t pc, uintptr_t blob);
int interpreted_frame(walk *w, frame *f, uintptr_t live_bcp);
int compiled_frame(walk *w, frame *f, uintptr_t nmethod, footing how);

// For the native method through which a carrier enters a virtual thread, and for the one through which it leaves.
int continuation_method(walk *w, uintptr_t nmethod);
// For a pc in the stubs that thaw frames. The return barrier is one: the frames below it are still frozen.
int continuation_stub(walk *w, bool at_return_barrier);
