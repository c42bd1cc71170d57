#include "hotspot/libjvm.h"

#include "os/memory.h"

bool find_libjvm(library *found) {
    return find_library(found, loaded_symbol("libjvm.so", "JNI_GetCreatedJavaVMs"));
}

static uintptr_t search_text(uintptr_t from, uintptr_t to) {
    return (uintptr_t)memmem((const void *)from, to - from, SAFE_FETCH_CODE, sizeof SAFE_FETCH_CODE);
}

// The function is written in assembly, and so looks the same in every build.
bool use_safe_fetch(void) {
    static uintptr_t found;
    library jvm;
    if (found != 0 || !find_libjvm(&jvm)) {
        return found != 0;
    }
    // The VM's files are linked in alphabetical order, which puts this one a little before it. Starting there
    // leaves most of the library unread.
    uintptr_t near = loaded_symbol("libjvm.so", "numa_warn");
    if (holds_code_at(&jvm, near)) {
        found = search_text(near, jvm.text_end);
    }
    if (found == 0) {
        found = search_text(jvm.text_start, jvm.text_end);
    }
    use_fetch(found == 0 ? NULL : callable_fetch(found + SAFE_FETCH_ENTRY));
    return found != 0;
}

// Only those that start as zero, which lie at the end.
uintptr_t find_variable(bool (*is_wanted)(uintptr_t value, uintptr_t argument), uintptr_t argument) {
    library jvm;
    if (!find_libjvm(&jvm)) {
        return 0;
    }
    for (uintptr_t at = jvm.initialised_end & -(uintptr_t)WORD; at + WORD <= jvm.data_end; at += WORD) {
        uintptr_t value = *(const volatile uintptr_t *)at;
        if (value != 0 && is_wanted(value, argument)) {
            return at;
        }
    }
    return 0;
}
