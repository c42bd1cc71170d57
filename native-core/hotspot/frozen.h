#pragma once

#include "hotspot/frames.h"

// For a pc in the stubs that thaw frames. The return barrier is one: the frames below it are still frozen.
int continuation_stub(walk *w, bool at_return_barrier);
// As walk_stack, for a virtual thread that is not mounted.
int walk_frozen(workspace *space, uintptr_t virtual_thread, uint64_t epoch, int limit, sonde_sample *sample);
