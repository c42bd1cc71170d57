// Reads that cannot fault. They borrow the VM's own SafeFetch, whose faults its handler already forgives, so that
// Sonde never stands between the VM, or any other library, and a SIGSEGV.
#include "x86_64.h"

sonde_vm vm;
uintptr_t (*safe_fetch)(uintptr_t address, uintptr_t otherwise);

static uintptr_t (*vm_fetch)(uintptr_t address, uintptr_t otherwise);

uintptr_t fetch_by_kernel(uintptr_t address, uintptr_t otherwise) {
    uintptr_t word = 0;
    return read_own_memory(&word, address, sizeof word) ? word : otherwise;
}

static uintptr_t fetch_as_allowed(uintptr_t address, uintptr_t otherwise) {
    const workspace *space = workspace_holding(__builtin_frame_address(0));
    return space != NULL && space->must_not_fault ? fetch_by_kernel(address, otherwise) : vm_fetch(address, otherwise);
}

// Most programs never come here, and so never pay for the test.
void heed_workspaces(void) {
    if (vm_fetch != NULL) {
        REPLACE(safe_fetch, vm_fetch, fetch_as_allowed);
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
    return safe_fetch == NULL ? 0 : (int64_t)peek((uintptr_t)address);
}

static uintptr_t search_text(uintptr_t from, uintptr_t to) {
    return (uintptr_t)memmem((const void *)from, to - from, SAFE_FETCH_CODE, sizeof SAFE_FETCH_CODE);
}

// The function is not exported, but it is written in assembly and so looks the same in every build.
bool find_safe_fetch(void) {
    if (vm_fetch != NULL) {
        return true;
    }
    vm_library library;
    if (!find_vm_library(&library)) {
        return false;
    }
    // The VM's files are linked in alphabetical order, which puts this one a little before it. Starting there
    // leaves most of the library unread.
    uintptr_t near = (uintptr_t)sonde_vm_symbol((int64_t) "numa_warn");
    uintptr_t found = near > library.text_start && near < library.text_end ? search_text(near, library.text_end) : 0;
    if (found == 0) {
        found = search_text(library.text_start, library.text_end);
    }
    if (found != 0) {
        vm_fetch = (uintptr_t(*)(uintptr_t, uintptr_t))(found + SAFE_FETCH_ENTRY);
        safe_fetch = vm_fetch;
    }
    return found != 0;
}

int64_t sonde_allow(int64_t abilities) {
    STORE(vm.abilities, abilities);
    return 0;
}
