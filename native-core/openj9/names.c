#include "openj9/names.h"

#include "os/memory.h"
#include "ring.h"

// The first fields of J9Method, J9ROMMethod, J9Class and J9ROMClass, which the self-check proves.
enum { METHOD_POOL = 8, POOL_FLAGS = 15, ROM_METHOD_SIZE = 20, ROM_SIGNATURE = 4, ROM_MODIFIERS = 8, CLASS_ROM = 8 };
enum { ROM_CLASS_NAME = 8, KNOWN_ENTRIES = 256 };

// A system call for each word of each frame would be too slow, so only the self-check pays for that.
static uintptr_t word_at(uintptr_t address, bool is_check) {
    uintptr_t word = 0;
    if (is_check) {
        return peek(address);
    }
    __builtin_memcpy(&word, (const void *)address, sizeof word);
    return word;
}

// A ROM class refers to its texts by their distance. Each begins with its size.
static text rom_text(uintptr_t reference, bool is_check) {
    uintptr_t at = reference + (int32_t)word_at(reference, is_check);
    return (text){at + 2, word_at(at - 6, is_check) >> 48};
}

static bool name_frame(ASGCT_CallFrame *f, bool is_check) {
    uintptr_t method = word_at(f->method_id, is_check);
    uintptr_t rom = word_at(method, is_check) - ROM_METHOD_SIZE;
    uintptr_t type = word_at(word_at(method + METHOD_POOL, is_check) & ~(uintptr_t)POOL_FLAGS, is_check);
    const text texts[TEXTS] = {rom_text(word_at(type + CLASS_ROM, is_check) + ROM_CLASS_NAME, is_check),
                               rom_text(rom, is_check), rom_text(rom + ROM_SIGNATURE, is_check)};
    // Another class may come to lie at the very same addresses.
    uint64_t hash = mix(mix(session->generation, method), rom);
    for (intptr_t end = (intptr_t)texts[CLASS].size; end > 0; end -= WORD) {
        hash = mix(hash, word_at(texts[CLASS].at + end - WORD, is_check));
    }
    uint32_t tag = publish_method(hash, method, (uint16_t)word_at(rom + ROM_MODIFIERS, is_check), texts);
    f->method_id = method;
    f->tag |= tag;
    return tag != NO_ROOM;
}

bool name_frames(workspace *space, const sonde_sample *sample) {
    for (int i = 0; i < sample->frame_count; i++) {
        if (!name_frame(&space->frames[i], (sample->flags & SONDE_CHECK) != 0)) {
            return false;
        }
    }
    return true;
}

static uint64_t *entry_slot(const ASGCT_CallFrame *outermost) {
    static uint64_t entries[KNOWN_ENTRIES];
    return &entries[mix(0, outermost->method_id) % KNOWN_ENTRIES];
}

void learn_entry(const ASGCT_CallFrame *outermost) {
    STORE(*entry_slot(outermost), outermost->method_id);
}

bool is_known_entry(const ASGCT_CallFrame *outermost) {
    return LOAD(*entry_slot(outermost)) == outermost->method_id;
}
