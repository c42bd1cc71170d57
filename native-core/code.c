// Finds generated code by address, and decodes the debug information of compiled methods.
#include "hotspot.h"

enum { FREE_SEGMENT = 0xFF, MOST_HOPS = 4096, SURVEYED_METHODS = 32, MOST_SCOPES = 256, MOST_HEAPS = 4 };

// What does not change of each code heap. It has a byte for each segment that says how far back, at least, its block
// begins.
typedef struct {
    uintptr_t low, map, shift;
    const volatile uintptr_t *high;
} code_heap;

static code_heap heaps[MOST_HEAPS];

uintptr_t find_blob(uintptr_t pc) {
    int i = 0;
    while (i < MOST_HEAPS && (pc < heaps[i].low || heaps[i].high == NULL || pc >= *heaps[i].high)) {
        i++;
    }
    uintptr_t segment = i == MOST_HEAPS ? 0 : (pc - heaps[i].low) >> heaps[i].shift;
    for (int hops = 0; i < MOST_HEAPS && hops < MOST_HOPS; hops++) {
        uint8_t back = peek8(heaps[i].map + segment);
        if (back == FREE_SEGMENT || back > segment) {
            return 0;
        }
        uintptr_t blob = heaps[i].low + (segment << heaps[i].shift) + vm.block_size;
        if (back == 0) {
            return is_in_use(blob) && pc - blob < peek32(blob + vm.blob_size) ? blob : 0;
        }
        segment -= back;
    }
    return 0;
}

bool blob_is_named(uintptr_t blob, const char *prefix) {
    for (uintptr_t name = peek(blob + vm.blob_name); *prefix != 0; name++, prefix++) {
        if (peek8(name) != (uint8_t)*prefix) {
            return false;
        }
    }
    return true;
}

static uintptr_t section(uintptr_t blob, int64_t base, int64_t offset) {
    return (base < 0 ? blob : peek(blob + base)) + (offset < 0 ? 0 : peek32(blob + offset));
}

uintptr_t code_start(uintptr_t blob) {
    return section(blob, vm.code_base, vm.code_offset);
}

static uintptr_t scope_at(uintptr_t nmethod, uint32_t offset) {
    return offset == 0 ? 0 : section(nmethod, vm.scopes_base, vm.scopes_offset) + offset;
}

// A record describes the instructions that end at its pc. That suits an interrupted pc as well as a return address,
// since a processor takes an interrupt after the instruction that held it up.
code_place find_place(uintptr_t nmethod, uintptr_t pc) {
    int32_t wanted = (int32_t)(pc - code_start(nmethod));
    uintptr_t records = section(nmethod, vm.debug_base, vm.pcs_offset);
    uintptr_t count = (section(nmethod, vm.debug_base, vm.pcs_end_offset) - records) / vm.pc_size;
    uintptr_t low = 0;
    for (uintptr_t high = count; low < high;) {
        uintptr_t middle = low + (high - low) / 2;
        if ((int32_t)peek32(records + middle * vm.pc_size + vm.pc_offset) < wanted) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low == count) {
        return (code_place){0, false};
    }
    uintptr_t record = records + low * vm.pc_size;
    return (code_place){scope_at(nmethod, peek32(record + vm.pc_scope)),
                        (int32_t)peek32(record + vm.pc_offset) == wanted};
}

// The VM's UNSIGNED5: bytes from 1 to 191 end a number, and each further byte counts 64 times as much.
static uint32_t read_number(uintptr_t *at) {
    uint32_t sum = 0;
    for (unsigned shift = 0; shift <= 24; shift += 6) {
        uint32_t byte = peek8((*at)++);
        sum += (byte - 1) << shift;
        if (byte < 192) {
            break;
        }
    }
    return sum;
}

uintptr_t read_scope(uintptr_t nmethod, uintptr_t scope, uintptr_t *method, int *bci) {
    uintptr_t at = scope;
    uintptr_t caller = scope_at(nmethod, read_number(&at));
    uintptr_t index = read_number(&at);
    uintptr_t metadata = section(nmethod, vm.metadata_base, vm.metadata_offset) +
                         (vm.metadata_short_offset < 0 ? 0 : peek16(nmethod + vm.metadata_short_offset));
    *method = peek(metadata + (index - 1) * 8);
    *bci = (int)read_number(&at) - 1;
    // A caller is always written before its callee, so garbage cannot lead in a circle.
    return caller < scope ? caller : 0;
}

// 1 if the outermost scope at the method's first record is the method itself, -1 if not, 0 without records.
static int check_scopes(uintptr_t nmethod) {
    uintptr_t scope = find_place(nmethod, code_start(nmethod)).scope;
    uintptr_t method = 0;
    int bci = 0;
    if (scope == 0) {
        return 0;
    }
    for (int i = 0; scope != 0 && i < MOST_SCOPES; i++) {
        scope = read_scope(nmethod, scope, &method, &bci);
    }
    return method == peek(nmethod + vm.nmethod_method) ? 1 : -1;
}

// The compilers are at work meanwhile, so a few methods may be half made: the majority decides.
int64_t survey_code(void) {
    int64_t last_id = 0;
    int64_t surveyed = 0;
    int64_t votes = 0;
    for (int64_t i = 0; i < vm.code_heap_count && i < MOST_HEAPS; i++) {
        uintptr_t heap = peek(vm.code_heaps_at + i * 8);
        uintptr_t high = peek(heap + vm.heap_high);
        heaps[i] = (code_heap){peek(heap + vm.heap_low), peek(heap + vm.heap_segments),
                               peek32(heap + vm.heap_segment_shift) & 31, (const uintptr_t *)(heap + vm.heap_high)};
        if (!in_code_cache(heaps[i].low) || !in_code_cache(high - 1)) {
            return -1;
        }
        for (uintptr_t block = heaps[i].low; block < high;) {
            uintptr_t blob = block + vm.block_size;
            uintptr_t segments = peek32(block);
            if (find_blob(blob) == blob && is_nmethod(blob)) {
                int32_t id = (int32_t)peek32(blob + vm.nmethod_id);
                last_id = id > last_id ? id : last_id;
                int vote = surveyed < SURVEYED_METHODS && !blob_is_named(blob, "native") ? check_scopes(blob) : 0;
                surveyed += vote != 0;
                votes += vote;
            }
            block = segments == 0 ? high : block + (segments << heaps[i].shift);
        }
    }
    return votes < 0 ? -1 : last_id;
}
