// What is found by searching the VM's library, since it is not exported. Not for handlers.
#pragma once

#include "os/libraries.h"

bool find_libjvm(library *found);
// Has all reads go through the VM's SafeFetch, whose faults its own handler forgives.
bool use_safe_fetch(void);
// The first word of the library's variables that passes the test, or 0.
uintptr_t find_variable(bool (*is_wanted)(uintptr_t value, uintptr_t argument), uintptr_t argument);
