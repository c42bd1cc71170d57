#include "os/libraries.h"

#include "arch/machine.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/mman.h>

uint64_t libraries_unloaded;

uintptr_t loaded_symbol(const char *library_name, const char *name) {
    void *handle = dlopen(library_name, RTLD_LAZY | RTLD_NOLOAD);
    uintptr_t address = (uintptr_t)dlsym(handle, name); // without a library, all are searched
    if (handle != NULL) {
        dlclose(handle);
    }
    return address;
}

static int visit_library(struct dl_phdr_info *info, size_t size, void *result) {
    uintptr_t inside = ((library *)result)->text_start;
    library found = {.base = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && inside - start < segment->p_memsz) {
            found.text_start = start;
            found.text_end = start + segment->p_memsz;
            found.constants_start = found.constants_start == 0 ? start : found.constants_start;
        } else if (segment->p_type == PT_LOAD && segment->p_flags == PF_R) {
            found.constants_start = found.text_start == 0 ? start : found.text_end;
        } else if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) != 0) {
            found.data_start = found.data_start == 0 ? start : found.data_start;
            found.initialised_end = start + segment->p_filesz;
            found.data_end = start + segment->p_memsz;
        } else if (segment->p_type == PT_GNU_RELRO) {
            found.relro_start = start;
            found.relro_end = start + segment->p_memsz;
        } else if (segment->p_type == PT_DYNAMIC) {
            found.dynamic = (const void *)start;
        }
    }
    if (found.text_start == 0 || found.dynamic == NULL) {
        return 0;
    }
    *(library *)result = found;
    return 1;
}

bool find_library(library *found, uintptr_t inside) {
    found->text_start = inside;
    return dl_iterate_phdr(visit_library, found) == 1;
}

static int read_changes(struct dl_phdr_info *info, size_t size, void *changes) {
    *(int64_t *)changes = (int64_t)(info->dlpi_subs << 32 | (uint32_t)info->dlpi_adds);
    STORE(libraries_unloaded, info->dlpi_subs);
    return 1;
}

int64_t sonde_library_changes(int64_t unused) {
    int64_t changes = unused;
    dl_iterate_phdr(read_changes, &changes);
    return changes;
}

static uintptr_t dynamic_value(const library *loaded, int64_t tag) {
    for (const Elf64_Dyn *entry = loaded->dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

// glibc relocates these addresses where they stand; musl does not.
static const void *dynamic_address(const library *loaded, int64_t tag) {
    uintptr_t value = dynamic_value(loaded, tag);
    return (const void *)(value < loaded->base ? loaded->base + value : value);
}

static void visit_table(const library *importer, int64_t table, int64_t size_tag, size_t first, import_visitor visit,
                        void *argument) {
    const Elf64_Rela *relocations = dynamic_address(importer, table);
    const Elf64_Sym *symbols = dynamic_address(importer, DT_SYMTAB);
    const char *names = dynamic_address(importer, DT_STRTAB);
    for (size_t i = first; i < dynamic_value(importer, size_tag) / sizeof *relocations; i++) {
        uintptr_t slot = importer->base + relocations[i].r_offset;
        if (slot >= importer->data_start && slot < importer->data_end && slot % WORD == 0) {
            visit((import){names + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name, (void **)slot,
                           ELF64_R_TYPE(relocations[i].r_info) == ABSOLUTE_RELOCATION},
                  argument);
        }
    }
}

void visit_imports(const library *importer, import_visitor visit, void *argument) {
    visit_table(importer, DT_JMPREL, DT_PLTRELSZ, 0, visit, argument);
    visit_table(importer, DT_RELA, DT_RELASZ, dynamic_value(importer, DT_RELACOUNT), visit, argument);
}

// The page is left writable: other profilers unlock it once, and write to it again when they stop.
bool make_writable(const library *importer, void **slot) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    uintptr_t page = (uintptr_t)slot & -page_size;
    bool read_only = (uintptr_t)slot >= importer->relro_start && page < (importer->relro_end & -page_size);
    return !read_only || mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) == 0;
}

static void match_import(import found, void *argument) {
    import *wanted = argument;
    if (wanted->slot == NULL && strcmp(found.name, wanted->name) == 0) {
        *wanted = found;
    }
}

void **writable_import(const library *importer, const char *name) {
import wanted = {.name = name };
    visit_imports(importer, match_import, &wanted);
    return wanted.slot != NULL && make_writable(importer, wanted.slot) ? wanted.slot : NULL;
}
