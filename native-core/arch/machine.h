// The processor's registers, addresses and calling convention. A processor's folder defines:
//
//   WORD, STACK_ALIGNMENT          sizes in bytes
//   is_user_address                whether a number could be an address at all
//   ABSOLUTE_RELOCATION            ELF's number for the relocation of a pointer in a variable
//   DWARF_*, PLT_EXPRESSION        how .eh_frame speaks of the registers
//   HAS_LINK_REGISTER              whether a call leaves its return address in a register, and not on the stack
//   link_register                  that register, or 0
//   without_signature              a return address, without the bits that authenticate it
//   interrupted_frame              the registers of a signal's context, as a frame
//   capture_context                fills in a context as if a signal came here
//   call_on_stack                  calls a function on another stack
//   SAFE_FETCH_CODE and _ENTRY     HotSpot's SafeFetch, by which it is found
//   callable_fetch                 a way to call that
//   address_loaded_by              the address that an instruction forms
//   z_remap_count, z_uncolour      the layout of ZGC's pointers
#pragma once

#include "base.h"

#include <elf.h>
#include <ucontext.h>

typedef struct {
    uintptr_t pc, sp, fp;
} frame;

typedef uintptr_t (*fetch_function)(uintptr_t address, uintptr_t otherwise);

#if defined(__x86_64__)
#include "arch/x86_64/machine.h"
#elif defined(__aarch64__)
#include "arch/aarch64/machine.h"
#else
#error "The core does not know this processor."
#endif
