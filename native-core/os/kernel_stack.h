#pragma once

#include "base.h"

// Not for handlers. Comes first.
void kernel_buffers_begin(void);
// NULL if there can be none; the other two take that too.
void *map_kernel_buffer(int descriptor);
void unmap_kernel_buffer(void *buffer);
// The kernel's frames at the clock's last tick.
int kernel_frames(void *buffer, ASGCT_CallFrame *frames, int limit);
