// Learns of the VM's new threads without JVMTI, by standing in for pthread_create in the VM's table of imports.
#include "core.h"

#include <elf.h>

typedef void *(*thread_body)(void *);
typedef int (*thread_maker)(pthread_t *, const pthread_attr_t *, thread_body, void *);

typedef struct {
    thread_body body;
    void *argument;
} birth;

uintptr_t thread_entry;
static thread_maker next_maker;

static void *sonde_thread(void *argument) {
    birth own = *(birth *)argument;
    free(argument);
    STORE(thread_entry, (uintptr_t)__builtin_return_address(0));
    // A tail call, so that idle copies of Sonde leave no frames under a thread.
    if (!clock_thread_began()) {
        return own.body(own.argument);
    }
    void *result = own.body(own.argument);
    clock_thread_ends();
    return result;
}

static int make_thread(pthread_t *thread, const pthread_attr_t *attributes, thread_body body, void *argument) {
    birth *child = malloc(sizeof *child);
    if (child == NULL) {
        return next_maker(thread, attributes, body, argument);
    }
    *child = (birth){body, argument};
    int error = next_maker(thread, attributes, sonde_thread, child);
    if (error != 0) {
        free(child);
    }
    return error;
}

static uintptr_t dynamic_value(const vm_library *library, int64_t tag) {
    for (const Elf64_Dyn *entry = library->dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

// glibc relocates these addresses where they stand; musl does not.
static const void *dynamic_address(const vm_library *library, int64_t tag) {
    uintptr_t value = dynamic_value(library, tag);
    return (const void *)(value < library->base ? library->base + value : value);
}

static uintptr_t find_import(const vm_library *library, int64_t table, int64_t size_tag, size_t first) {
    const Elf64_Rela *relocations = dynamic_address(library, table);
    const Elf64_Sym *symbols = dynamic_address(library, DT_SYMTAB);
    const char *names = dynamic_address(library, DT_STRTAB);
    for (size_t i = first; i < dynamic_value(library, size_tag) / sizeof *relocations; i++) {
        if (strcmp(names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, "pthread_create") == 0) {
            return library->base + relocations[i].r_offset;
        }
    }
    return 0;
}

// The stand-in stays for good, since another library may have chained itself to it. Where it cannot be put in,
// sonde_find_threads still finds the threads that live long enough.
void watch_births(void) {
    vm_library library;
    if (next_maker != NULL || !(on_openj9 ? find_library(&library, loaded_symbol(OPENJ9_THREADS, "omrthread_create"))
                                          : find_vm_library(&library))) {
        return;
    }
    uintptr_t slot = find_import(&library, DT_JMPREL, DT_PLTRELSZ, 0);
    slot = slot != 0 ? slot : find_import(&library, DT_RELA, DT_RELASZ, dynamic_value(&library, DT_RELACOUNT));
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = slot & -page_size;
    bool frozen = slot >= library.frozen_start && page < (library.frozen_end & -page_size);
    if (slot == 0 || (frozen && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)) {
        return;
    }
    // The page is left writable: other profilers unlock it once, and write to it again when they stop.
    next_maker = *(thread_maker *)slot;
    STORE(*(thread_maker *)slot, make_thread);
}
