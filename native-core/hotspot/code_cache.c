// Finds generated code by address, and decodes the debug information of compiled methods.
#include "hotspot/code_cache.h"

enum { FREE_SEGMENT = 0xFF, MAX_HOPS = 4096, MAX_HEAPS = 4 };

// What does not change of each code heap. It has a byte for each segment that says how far back, at least, its block
// begins.
typedef struct {
    uintptr_t low, map, shift;
    const volatile uintptr_t *high;
} code_heap;

static code_heap heaps[MAX_HEAPS];

static const code_heap *heap_holding(uintptr_t pc) {
    for (const code_heap *heap = heaps; heap < heaps + MAX_HEAPS && heap->high != NULL; heap++) {
        if (pc >= heap->low && pc < *heap->high) {
            return heap;
        }
    }
    return NULL;
}

uintptr_t find_blob(uintptr_t pc) {
    const code_heap *heap = heap_holding(pc);
    if (heap == NULL) {
        return 0;
    }
    uintptr_t segment = (pc - heap->low) >> heap->shift;
    for (int hops = 0; hops < MAX_HOPS; hops++) {
        uint8_t back = peek8(heap->map + segment);
        if (back == FREE_SEGMENT || back > segment) {
            return 0;
        }
        if (back == 0) {
            uintptr_t blob = heap->low + (segment << heap->shift) + vm.block_size;
            return is_in_use(blob) && pc - blob < peek32(blob + vm.blob_size) ? blob : 0;
        }
        segment -= back;
    }
    return 0;
}

bool find_code_heaps(void) {
    if (vm.code_heap_count < 1 || vm.code_heap_count > MAX_HEAPS || vm.code_high_at - vm.code_low_at > UINT32_MAX) {
        return false;
    }
    for (int64_t i = 0; i < vm.code_heap_count; i++) {
        uintptr_t heap = peek(vm.code_heaps_at + i * 8);
        uintptr_t low = peek(heap + vm.heap_low);
        uintptr_t high = peek(heap + vm.heap_high);
        // From now on, all between these two is read without a guard.
        if (!in_code_cache(low) || !in_code_cache(high - 1) || high <= low || !is_readable(low) ||
            !is_readable(high - 8)) {
            return false;
        }
        heaps[i] = (code_heap){low, peek(heap + vm.heap_segments), peek32(heap + vm.heap_segment_shift) & 31,
                               (const uintptr_t *)(heap + vm.heap_high)};
    }
    return true;
}

void visit_blobs(void (*visit)(uintptr_t blob, void *state), void *state) {
    for (int64_t i = 0; i < vm.code_heap_count; i++) {
        uintptr_t segments = 1;
        for (uintptr_t block = heaps[i].low; block < *heaps[i].high && segments != 0;
             block += segments << heaps[i].shift) {
            segments = peek32(block);
            if (find_blob(block + vm.block_size) == block + vm.block_size) {
                visit(block + vm.block_size, state);
            }
        }
    }
}

typedef struct {
    char text[64];
} blob_name;

static blob_name name_of(uintptr_t blob) {
    blob_name name = {{0}};
    uintptr_t at = peek(blob + vm.blob_name);
    // A word at a time, since a read past the end could fault.
    for (size_t done = 0; done + 8 < sizeof name.text && strlen(name.text) == done; done += 8 - (at + done) % 8) {
        peek_bytes(name.text + done, at + done, 8 - (at + done) % 8);
    }
    return name;
}

bool blob_name_holds(uintptr_t blob, const char *part) {
    return strstr(name_of(blob).text, part) != NULL;
}

// Names change from JDK to JDK, and again where the code comes from an AOT cache, as "continuation_blob (stub gen)"
// does.
blob_kind kind_of(uintptr_t blob) {
    blob_name name = name_of(blob);
    if (vm.blob_kind >= 0 ? peek8(blob + vm.blob_kind) == vm.kind_adapter : strstr(name.text, "I2C") != NULL) {
        return ADAPTER;
    }
    if (strstr(name.text, "StubRoutines") != NULL || strstr(name.text, "(stub gen)") != NULL) {
        return strstr(name.text, "continuation") != NULL ? CONTINUATION_STUBS : STUB_ROUTINES;
    }
    if (strstr(name.text, "Safepoint") == name.text || strstr(name.text, "polling_page") == name.text) {
        return SAFEPOINT_STUB;
    }
    if (strstr(name.text, "upcall") == name.text) {
        return UPCALL_STUB;
    }
    return strstr(name.text, "native") == name.text ? NATIVE_WRAPPER : OTHER_BLOB;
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

uintptr_t place_records(uintptr_t nmethod, uintptr_t *count) {
    uintptr_t records = section(nmethod, vm.debug_base, vm.pcs_offset);
    *count = can(SONDE_CAN_INLINING) ? (section(nmethod, vm.debug_base, vm.pcs_end_offset) - records) / vm.pc_size : 0;
    return records;
}

uintptr_t scope_of_record(uintptr_t nmethod, uintptr_t record) {
    return scope_at(nmethod, peek32(record + vm.pc_scope));
}

// A record describes the instructions that end at its pc. That suits an interrupted pc as well as a return address,
// since a processor takes an interrupt after the instruction that held it up.
code_place find_place(uintptr_t nmethod, uintptr_t pc) {
    int32_t wanted = (int32_t)(pc - code_start(nmethod));
    uintptr_t count = 0;
    uintptr_t records = place_records(nmethod, &count);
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
        return (code_place){0, false, 0};
    }
    uintptr_t record = records + low * vm.pc_size;
    return (code_place){scope_of_record(nmethod, record), (int32_t)peek32(record + vm.pc_offset) == wanted, record};
}

// The VM's UNSIGNED5: bytes from 1 to 191 end a number, and each further byte counts 64 times as much.
static uint32_t read_number(uintptr_t *at) {
    uint32_t sum = 0;
    for (unsigned shift = 0; shift <= 24; shift += 6) {
        uint32_t byte = peek8(*at);
        *at += 1;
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

// The bytecodes that compiled code may carry out by a stub routine: calls of intrinsics, and a few of arithmetic and
// casts. The interpreter rewrites some calls to codes of its own, which lie past the standard ones among those of
// fields.
static bool may_call_stub(uintptr_t nmethod, uintptr_t scope) {
    enum { FREM = 0x72, DREM = 0x73, F2I = 0x8B, D2L = 0x8F, INVOKEVIRTUAL = 0xB6, INVOKEDYNAMIC = 0xBA };
    enum { AASTORE = 0x53, CHECKCAST = 0xC0, INSTANCEOF = 0xC1 };
    uintptr_t method = 0;
    int bci = 0;
    read_scope(nmethod, scope, &method, &bci);
    uint8_t code = bci < 0 ? 0 : peek8(peek(method + vm.method_const) + vm.const_size + bci);
    return (code >= INVOKEVIRTUAL && code <= INVOKEDYNAMIC) || code == vm.code_invoke_final ||
           code == vm.code_invoke_handle || code == FREM || code == DREM || (code >= F2I && code <= D2L) ||
           code == AASTORE || code == CHECKCAST || code == INSTANCEOF;
}

static bool is_inlined(uintptr_t nmethod, uintptr_t scope) {
    uintptr_t method = 0;
    int bci = 0;
    return read_scope(nmethod, scope, &method, &bci) != 0;
}

// C2 makes the calls for array copies late, and notes no place for them. The record that covers such a call is then
// that of whatever code comes next, and the likeliest place is the last before it at which an intrinsic was called.
code_place find_leaf_call(uintptr_t nmethod, uintptr_t pc, bool *is_guess) {
    enum { REACH = 8 };
    code_place place = find_place(nmethod, pc);
    *is_guess = false;
    if (place.scope == 0 || place.exact || may_call_stub(nmethod, place.scope)) {
        return place;
    }
    uintptr_t count = 0;
    uintptr_t first = place_records(nmethod, &count);
    code_place likeliest = place;
    for (uintptr_t back = 0; back <= REACH && place.record - back * vm.pc_size > first; back++) {
        uintptr_t scope = scope_of_record(nmethod, place.record - back * vm.pc_size);
        // Where nothing near by is inlined, every guess names the same method.
        *is_guess |= scope != 0 && is_inlined(nmethod, scope);
        if (scope != 0 && likeliest.scope == place.scope && may_call_stub(nmethod, scope)) {
            likeliest.scope = scope;
        }
    }
    return likeliest;
}
