// The names of HotSpot's methods, stubs and classes.
#include "hotspot/names.h"

#include "hotspot/code_cache.h"
#include "ring.h"

enum { LONGEST_LINES = 32768, LONGEST_STUB_NAME = 96 };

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
    uint32_t tag = known_tag(hash);
    if (tag != NOT_A_METHOD) {
        return tag;
    }
    const text texts[TEXTS] = {symbol_text(class_name), pool_text(pool, body + vm.const_name),
                               pool_text(pool, body + vm.const_descriptor), line_table(body)};
    if (texts[CLASS].size == 0 || texts[NAME].size == 0 || peek8(texts[DESCRIPTOR].at) != '(') {
        return NOT_A_METHOD;
    }
    return publish_method(hash, method, peek16(method + vm.method_flags), texts);
}

uint32_t name_stub(uintptr_t pc, uintptr_t blob) {
    uintptr_t name = peek(blob + vm.blob_name);
    uint64_t hash = mix(mix(session->generation, pc), name);
    uint32_t tag = known_tag(hash);
    if (tag != NOT_A_METHOD) {
        return tag;
    }
    name = kind_of(blob) == ADAPTER ? (uintptr_t) "I2C/C2I adapters" : name;
    const text texts[TEXTS] = {[NAME] = {name, peek_length(name, LONGEST_STUB_NAME)}};
    return publish_method(hash, pc, 0, texts);
}

bool text_is(text found, const char *wanted) {
    size_t same = 0;
    while (same < found.size && wanted[same] != 0 && peek8(found.at + same) == (uint8_t)wanted[same]) {
        same++;
    }
    return same == found.size && wanted[same] == 0;
}

bool method_is_named(uintptr_t method, const char *name) {
    uintptr_t body = peek(method + vm.method_const);
    return text_is(pool_text(peek(body + vm.const_pool), body + vm.const_name), name);
}

bool is_sondes_method(uintptr_t method) {
    static const char PACKAGE[] = "dev/sonde/";
    uintptr_t holder = peek(peek(peek(method + vm.method_const) + vm.const_pool) + vm.pool_holder);
    text name = symbol_text(peek(holder + vm.class_name));
    return name.size >= sizeof PACKAGE && text_is((text){name.at, sizeof PACKAGE - 1}, PACKAGE);
}

// The operand of a call is an index into the calls that the pool's cache has resolved. In the pool, a reference to a
// method has its name and type in the upper half, and that entry has the descriptor there and the name below.
static bool calls_boxing(uintptr_t method, int bci) {
    enum { INVOKESTATIC = 0xB8, OF_ONE_PRIMITIVE = sizeof "(J" - 1, UPPER_HALF = 2 };
    static const char TO_JAVA_LANG[] = ")Ljava/lang/";
    uintptr_t body = peek(method + vm.method_const);
    uintptr_t code = body + vm.const_size + bci;
    if (peek8(code) != INVOKESTATIC) {
        return false;
    }
    uintptr_t pool = peek(body + vm.const_pool);
    uintptr_t calls = peek(peek(pool + vm.pool_cache) + vm.cache_calls) + vm.calls_start;
    uintptr_t reference = peek16(calls + peek16(code + 1) * vm.call_size + vm.call_pool_index);
    uintptr_t entry =
        pool + vm.pool_size + (uintptr_t)peek16(pool + vm.pool_size + reference * WORD + UPPER_HALF) * WORD;
    if (!text_is(pool_text(pool, entry), "valueOf")) {
        return false;
    }
    text result = pool_text(pool, entry + UPPER_HALF);
    result = (text){result.at + OF_ONE_PRIMITIVE, result.size - OF_ONE_PRIMITIVE};
    return text_is((text){result.at, sizeof TO_JAVA_LANG - 1}, TO_JAVA_LANG) && !text_is(result, ")Ljava/lang/String;");
}

bool is_at_boxing(uintptr_t nmethod, uintptr_t scope) {
    uintptr_t method = 0;
    int bci = -1;
    if (scope != 0 && vm.cache_calls >= 0) {
        read_scope(nmethod, scope, &method, &bci);
    }
    return bci >= 0 && calls_boxing(method, bci);
}

uintptr_t class_of(uintptr_t object) {
    if (object == 0 || !can(SONDE_CAN_CLASS_NAMES)) {
        return 0;
    }
    uintptr_t bits = peek(object + vm.header_class) << vm.header_left_shift >> vm.header_right_shift;
    return vm.class_base_at + (bits << vm.class_shift);
}

text name_of_class(uintptr_t klass) {
    return klass == 0 ? (text){0, 0} : symbol_text(peek(klass + vm.class_name));
}
