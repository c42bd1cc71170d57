// Finds the loaded object around an address, in a handler.
#pragma once

#include "base.h"

// One executable segment.
typedef struct {
    uintptr_t start, end;
    uintptr_t eh_frame_hdr; // 0 if its object has none
} code_segment;

// Not for handlers. Comes first.
void find_link_map(void);

// Its end is 0 if no object has code there.
code_segment segment_around(uintptr_t pc);
