// Works out from DWARF's call frame instructions how to get from a native frame to its caller.
#pragma once

#include "base.h"

// Where the caller's stack pointer is, which DWARF calls the CFA.
typedef enum {
    RULE_NONE,
    RULE_SP,        // so many bytes above the stack pointer
    RULE_FP,        // so many bytes above the frame pointer
    RULE_PLT,       // as in a procedure linkage table
    RULE_OUTERMOST, // there is no caller
    RULE_SIGNAL,    // in the signal context at the stack pointer
    RULE_REALIGNED  // saved so many bytes below the frame pointer, which points at the caller's
} rule_kind;

typedef struct {
    uint32_t bytes;
    uint16_t saved_fp;     // how many bytes below the CFA the caller's frame pointer is, or 0 if that is unchanged
    uint16_t saved_return; // the same for the return address, or 0 if that is in the link register
    uint8_t kind;
} unwind_rule;

unwind_rule find_unwind_rule(uintptr_t eh_frame_hdr, uintptr_t pc);
