// The shapes of frames, and the few instructions that tell them. A processor's folder defines:
//
//   SAVED_FP, CALLER_SP, ENTRY_WRAPPER, INTERPRETER_*                places in a frame, from its frame pointer
//   return_address_below, caller_at, caller_of_frameless             callers of frames of known size
//   saved_by_signal, plt_has_pushed, is_undescribed_leaf             the odd frames of native code
//   interpreter_bcp, moving_caller                                   the interpreter's and the adapters' registers
//   is_unfinished, caller_of_unfinished                              an interpreted frame that is being made
//   may_be_frameless, caller_at_edge                                 how far a prologue or an epilogue has got
//   makes_frame, next_release, call_before, may_lack_frame           what the code at an address does
//   after_jump, pushed_on_frame                                      where it goes on, and what it will pop
#pragma once

#include "arch/machine.h"
#include "os/memory.h"

enum { NO_CALL = 0, UNKNOWN_TARGET = 1 }; // of call_before

// Where in a compiled method its code was interrupted. caller_at_edge gives the caller of one whose frame is not yet,
// or no longer, whole; otherwise a frame whose sp is 0.
typedef enum { PROLOGUE, BODY, STUBS } code_section;

#if defined(__x86_64__)
#include "arch/x86_64/frames.h"
#elif defined(__aarch64__)
#include "arch/aarch64/frames.h"
#endif
