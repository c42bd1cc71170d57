// Sonde installs no handler for SIGSEGV, so that it never stands between the VM, or any other library, and a fault.
#include "os/memory.h"

#include "workspace.h"

#include <sys/uio.h>

fetch_function safe_fetch = fetch_by_kernel;

static fetch_function forgiven_fetch;
static pid_t own_process;

void use_fetch(fetch_function forgiven) {
    own_process = getpid();
    forgiven_fetch = forgiven;
    STORE(safe_fetch, forgiven != NULL ? forgiven : fetch_by_kernel);
}

bool read_own_memory(void *to, uintptr_t from, size_t size) {
    struct iovec here = {to, size};
    struct iovec there = {(void *)from, size};
    return syscall(SYS_process_vm_readv, own_process, &here, 1UL, &there, 1UL, 0UL) == (long)size;
}

uintptr_t fetch_by_kernel(uintptr_t address, uintptr_t otherwise) {
    uintptr_t word = 0;
    return read_own_memory(&word, address, sizeof word) ? word : otherwise;
}

static uintptr_t fetch_as_allowed(uintptr_t address, uintptr_t otherwise) {
    const workspace *space = workspace_holding(__builtin_frame_address(0));
    return space != NULL && space->must_not_fault ? fetch_by_kernel(address, otherwise)
                                                  : forgiven_fetch(address, otherwise);
}

// Most programs never come here, and so never pay for the test.
void heed_workspaces(void) {
    if (forgiven_fetch != NULL) {
        REPLACE(safe_fetch, forgiven_fetch, fetch_as_allowed);
    }
}

void peek_bytes(void *to, uintptr_t from, size_t size) {
    uint8_t *out = to;
    for (size_t done = 0; done < size;) {
        uintptr_t skipped = (from + done) % WORD;
        uintptr_t word = peek(from + done - skipped) >> skipped * 8;
        for (; skipped < WORD && done < size; skipped++, word >>= 8) {
            out[done++] = (uint8_t)word;
        }
    }
}

size_t peek_length(uintptr_t text, size_t limit) {
    size_t length = 0;
    while (length < limit && peek8(text + length) != 0) {
        length++;
    }
    return length;
}

int64_t sonde_peek(int64_t address) {
    return (int64_t)peek((uintptr_t)address);
}
