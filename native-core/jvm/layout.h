// Where the running VM keeps things, and what Sonde may read of it.
#pragma once

#include "os/memory.h"

extern sonde_vm vm;

static inline bool can(enum sonde_ability ability) {
    return (LOAD(vm.abilities) & ability) != 0;
}

// Never true on OpenJ9, whose generated code Sonde does not read.
static inline bool in_code_cache(uintptr_t pc) {
    return pc >= (uintptr_t)vm.code_low_at && pc < (uintptr_t)vm.code_high_at;
}
