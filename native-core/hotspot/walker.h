#pragma once

#include "workspace.h"

#include <ucontext.h>

// Walks from a signal's context or, without one, from the thread's last Java frame. Adds to the sample's
// frame_count and flags, and returns a sonde_outcome or RING_FULL.
int walk_stack(workspace *space, uintptr_t thread, const ucontext_t *context, int limit, sonde_sample *sample);
