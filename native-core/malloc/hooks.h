// What stands in for the allocator's functions. A hook goes on to one function for good, since its address may be kept
// anywhere, and a process may have two allocators or another profiler's hooks.
#pragma once

#include "base.h"

typedef enum {
    MALLOC,
    CALLOC,
    REALLOC,
    ALIGNED_ALLOC,
    MEMALIGN,
    POSIX_MEMALIGN,
    VALLOC,
    FREE,
    MMAP,
    MMAP64,
    MUNMAP,
    DLSYM,
    FUNCTIONS
} function;

extern const char *const FUNCTION_NAMES[FUNCTIONS];
// Runs when the VM looks up a symbol, as it does in each library that it loads. Set before any hook goes in.
extern void (*before_lookup)(void);

// FUNCTIONS for any other name.
function function_named(const char *name);
// The hook that goes on to this address; or the address itself if it is a hook, or no hook is left.
void *hook_for(function hooked, void *target);
// Where a hook goes on to; any other address is returned as it is.
void *target_of(function hooked, void *address);
