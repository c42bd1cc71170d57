// Reads that cannot crash the process.
#pragma once

#include "arch/machine.h"

extern fetch_function safe_fetch;

// Reads by a system call, which is slow but raises no signal.
uintptr_t fetch_by_kernel(uintptr_t address, uintptr_t otherwise);
bool read_own_memory(void *to, uintptr_t from, size_t size);
// From now on, reads go through this function, whose faults the VM forgives; or for NULL, through the kernel.
void use_fetch(fetch_function forgiven);
// From now on, reads that are made on the stack of a workspace heed its must_not_fault.
void heed_workspaces(void);

// Every read of the VM goes through these. An address that cannot be read gives 0.
static inline uintptr_t peek(uintptr_t address) {
    // A forgiven fault costs more than a whole walk, so what is plainly no address is not tried.
    return is_user_address(address) ? safe_fetch(address, 0) : 0;
}

static inline bool is_readable(uintptr_t address) {
    return is_user_address(address) && (safe_fetch(address, 0) != 0 || safe_fetch(address, 1) != 1);
}

// A smaller value is cut from its aligned word, since a read that runs over into the next page could fail.
static inline uint32_t peek32(uintptr_t address) {
    return (uint32_t)(peek(address & ~(uintptr_t)7) >> (address & 7) * 8);
}

static inline uint16_t peek16(uintptr_t address) {
    return (uint16_t)peek32(address);
}

static inline uint8_t peek8(uintptr_t address) {
    return (uint8_t)peek32(address);
}

void peek_bytes(void *to, uintptr_t from, size_t size);
// The number of bytes before the first zero, at most limit.
size_t peek_length(uintptr_t text, size_t limit);

// A fault while SIGSEGV is blocked, as it is in another library's handler for it, would end the process.
static inline bool blocks_faults(const ucontext_t *context) {
    return (((const uint8_t *)&context->uc_sigmask)[(SIGSEGV - 1) / 8] >> (SIGSEGV - 1) % 8 & 1) != 0;
}
