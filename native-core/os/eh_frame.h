// Finds a function's entry in an object's .eh_frame, where that is mapped.
#pragma once

#include "os/dwarf.h"

// A function's entry (FDE), with what it has in common with others (CIE).
typedef struct {
    uintptr_t start;
    uint64_t code_factor, data_factor; // the second is signed
    uint8_t encoding;                  // of addresses
    bool is_signal_frame;
    cursor initial_instructions, instructions;
} frame_entry;

// Returns false if no function with a sound entry spans the pc.
bool find_frame_entry(uintptr_t eh_frame_hdr, uintptr_t pc, frame_entry *entry);
