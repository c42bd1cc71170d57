// Tells the reader the names of methods and stubs. They are copied while they are in use, because a class
// can be unloaded, and its memory given to another, before the reader's turn comes.
#include "hotspot.h"

enum { TOLD_SLOTS = 1 << 15, LONGEST_NAME = 4096, LONGEST_LINES = 32768, LONGEST_STUB_NAME = 96 };

// Hashes of what the reader has been told. Forgetting one only costs a second telling.
static uint64_t told[TOLD_SLOTS];

static uint32_t tag_of(uint64_t hash) {
    return ((uint32_t)hash | 1U << SONDE_KIND_BITS) & ~((1U << SONDE_KIND_BITS) - 1);
}

static bool was_told(uint64_t hash) {
    size_t slot = hash >> 40 & (TOLD_SLOTS - 1);
    return LOAD(told[slot]) == hash || LOAD(told[slot ^ 1]) == hash;
}

// The record is committed before it is marked as told, so no sample that relies on it can be ahead of it.
uint32_t tell(uint64_t hash, uintptr_t id, uint32_t access_flags, const text texts[TEXTS]) {
    if (was_told(hash)) {
        return tag_of(hash);
    }
    size_t size =
        sizeof(sonde_method) + texts[CLASS].size + texts[NAME].size + texts[DESCRIPTOR].size + texts[LINES].size;
    sonde_method *record = ring_claim(session, size);
    if (record == NULL) {
        return NO_ROOM;
    }
    record->method_id = id;
    record->tag = tag_of(hash);
    record->access_flags = access_flags;
    record->class_size = (int32_t)texts[CLASS].size;
    record->name_size = (int32_t)texts[NAME].size;
    record->descriptor_size = (int32_t)texts[DESCRIPTOR].size;
    record->lines_size = (int32_t)texts[LINES].size;
    uint8_t *out = (uint8_t *)(record + 1);
    for (int i = 0; i < TEXTS; i++) {
        peek_bytes(out, texts[i].at, texts[i].size);
        out += texts[i].size;
    }
    ring_commit(record, size, SONDE_METHOD);
    size_t slot = hash >> 40 & (TOLD_SLOTS - 1);
    STORE(told[slot ^ 1], LOAD(told[slot]));
    STORE(told[slot], hash);
    return tag_of(hash);
}

static text symbol_text(uintptr_t symbol) {
    size_t length = peek16(symbol + vm.symbol_length);
    return (text){symbol + vm.symbol_body, length < LONGEST_NAME ? length : LONGEST_NAME};
}

static text pool_text(uintptr_t pool, uintptr_t index_at) {
    return symbol_text(peek(pool + vm.pool_size + (uintptr_t)peek16(index_at) * 8));
}

// The table follows the bytecodes, and has no zero byte but the one that ends it.
static text line_table(uintptr_t body) {
    uintptr_t table = body + vm.const_size + peek16(body + vm.const_code_size);
    bool present = can(SONDE_CAN_LINES) && (peek32(body + vm.const_flags) & vm.const_has_lines) != 0;
    return (text){table, present ? peek_length(table, LONGEST_LINES) : 0};
}

uint32_t name_method(uintptr_t method) {
    uintptr_t body = peek(method + vm.method_const);
    uintptr_t pool = peek(body + vm.const_pool);
    uintptr_t class_name = peek(peek(pool + vm.pool_holder) + vm.class_name);
    if (class_name == 0) {
        return NOT_A_METHOD;
    }
    // Each symbol gets a random hash when it is made, which tells a class from an earlier one at the same addresses.
    uint64_t shape = (uint64_t)peek16(class_name + vm.symbol_hash) << 48 |
                     (uint64_t)peek16(body + vm.const_name) << 32 | (uint64_t)peek16(body + vm.const_descriptor) << 16 |
                     peek16(body + vm.const_code_size);
    uint64_t hash = mix(mix(mix(mix(mix(session->generation, method), body), pool), class_name), shape);
    if (was_told(hash)) {
        return tag_of(hash);
    }
    const text texts[TEXTS] = {symbol_text(class_name), pool_text(pool, body + vm.const_name),
                               pool_text(pool, body + vm.const_descriptor), line_table(body)};
    if (texts[CLASS].size == 0 || texts[NAME].size == 0 || peek8(texts[DESCRIPTOR].at) != '(') {
        return NOT_A_METHOD;
    }
    return tell(hash, method, peek16(method + vm.method_flags), texts);
}

uint32_t name_stub(uintptr_t pc, uintptr_t blob) {
    uintptr_t name = peek(blob + vm.blob_name);
    uint64_t hash = mix(mix(session->generation, pc), name);
    if (was_told(hash)) {
        return tag_of(hash);
    }
    name = kind_of(blob) == ADAPTER ? (uintptr_t) "I2C/C2I adapters" : name;
    const text texts[TEXTS] = {[NAME] = {name, peek_length(name, LONGEST_STUB_NAME)}};
    return tell(hash, pc, 0, texts);
}

void put_type(workspace *space, sonde_sample *sample, uintptr_t name, size_t size) {
    const text texts[TEXTS] = {[NAME] = {name, size < LONGEST_NAME ? size : LONGEST_NAME}};
    uint64_t hash = session->generation;
    for (size_t i = 0; i < texts[NAME].size; i++) {
        hash = mix(hash, peek8(name + i));
    }
    uint32_t tag = tell(hash, hash, SONDE_NAMES_A_TYPE, texts);
    memmove(space->frames + 1, space->frames, sample->frame_count++ * sizeof *space->frames);
    space->frames[0] = (ASGCT_CallFrame){-1, tag | SONDE_TYPE, hash};
    sample->outcome = tag == NO_ROOM ? RING_FULL : sample->outcome;
}

void put_type_of(workspace *space, sonde_sample *sample, uintptr_t object) {
    uintptr_t bits = peek(object + vm.header_class) << vm.header_left_shift >> vm.header_right_shift;
    text name = symbol_text(peek(vm.class_base_at + (bits << vm.class_shift) + vm.class_name));
    put_type(space, sample, name.at, object != 0 && can(SONDE_CAN_CLASS_NAMES) ? name.size : 0);
}

bool method_is_named(uintptr_t method, const char *name) {
    uintptr_t body = peek(method + vm.method_const);
    text own = pool_text(peek(body + vm.const_pool), body + vm.const_name);
    size_t same = 0;
    while (same < own.size && name[same] != 0 && peek8(own.at + same) == (uint8_t)name[same]) {
        same++;
    }
    return same == own.size && name[same] == 0;
}
