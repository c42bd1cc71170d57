// Alternate signal stacks, for a VM whose threads may have no room under their stack pointer for the kernel's frame.
#pragma once

#include "base.h"

// Until this is called, the next two do nothing. A thread that has an alternate stack already keeps it.
void use_signal_stacks(void);
// For a new thread, before its first signal.
void install_signal_stack(void);
// For an older thread, in the handler. It takes effect when that returns.
void install_signal_stack_on_return(ucontext_t *context);

// Whether the handler runs on such a stack, which has room for a walk and for a second signal.
bool is_on_signal_stack(const ucontext_t *context);
