// dl_iterate_phdr takes the loader's lock, so this reads the list that the loader keeps for debuggers. That may change
// meanwhile, so all is read with peek.
#include "os/link_map.h"

#include "os/memory.h"

#include <dlfcn.h>
#include <link.h>

enum { MAX_OBJECTS = 4096, MAX_SEGMENTS = 64, MAX_DYNAMIC_ENTRIES = 128, SMALLEST_PAGE = 4096 };

static uintptr_t first_object;

void find_link_map(void) {
    void *program = dlopen(NULL, RTLD_LAZY);
    struct link_map *first = NULL;
    if (program != NULL && dlinfo(program, RTLD_DI_LINKMAP, &first) == 0) {
        STORE(first_object, (uintptr_t)first);
    }
}

static bool is_elf_header(uintptr_t address) {
    enum { MAGIC = 0x464C457F };
    return address % SMALLEST_PAGE == 0 && peek32(address) == MAGIC;
}

// Returns false unless the header is that of the object with this dynamic section.
static bool read_segments(uintptr_t header, uintptr_t bias, uintptr_t dynamic, uintptr_t pc, code_segment *found) {
    if (!is_elf_header(header)) {
        return false;
    }
    bool matches = false;
    uintptr_t segment = header + peek(header + offsetof(Elf64_Ehdr, e_phoff));
    int64_t count = min(peek16(header + offsetof(Elf64_Ehdr, e_phnum)), MAX_SEGMENTS);
    *found = (code_segment){0, 0, 0};
    for (int i = 0; i < count; i++, segment += sizeof(Elf64_Phdr)) {
        uint32_t type = peek32(segment + offsetof(Elf64_Phdr, p_type));
        uintptr_t start = bias + peek(segment + offsetof(Elf64_Phdr, p_vaddr));
        uintptr_t size = peek(segment + offsetof(Elf64_Phdr, p_memsz));
        if (type == PT_LOAD && pc - start < size) {
            found->start = start;
            found->end = start + size;
        } else if (type == PT_GNU_EH_FRAME) {
            found->eh_frame_hdr = start;
        } else if (type == PT_DYNAMIC) {
            matches = start == dynamic;
        }
    }
    return matches;
}

// For an object that was not linked at address 0. Linkers put the hash table of symbols on the header's page.
static uintptr_t header_near_hash_table(uintptr_t bias, uintptr_t dynamic) {
    uintptr_t entry = dynamic;
    for (int i = 0; i < MAX_DYNAMIC_ENTRIES && peek(entry) != DT_NULL; i++, entry += sizeof(Elf64_Dyn)) {
        if (peek(entry) == DT_GNU_HASH || peek(entry) == DT_HASH) {
            // glibc relocates these addresses where they stand; musl does not.
            uintptr_t table = peek(entry + offsetof(Elf64_Dyn, d_un));
            return (table < bias ? bias + table : table) & -(uintptr_t)SMALLEST_PAGE;
        }
    }
    return 0;
}

code_segment segment_around(uintptr_t pc) {
    uintptr_t object = LOAD(first_object);
    for (int i = 0; object != 0 && i < MAX_OBJECTS; i++, object = peek(object + offsetof(struct link_map, l_next))) {
        uintptr_t bias = peek(object + offsetof(struct link_map, l_addr));
        uintptr_t dynamic = peek(object + offsetof(struct link_map, l_ld));
        code_segment found = {0, 0, 0};
        bool is_read = bias <= pc && (read_segments(bias, bias, dynamic, pc, &found) ||
                                      read_segments(header_near_hash_table(bias, dynamic), bias, dynamic, pc, &found));
        if (is_read && found.end != 0) {
            return found;
        }
    }
    return (code_segment){0, 0, 0};
}
