// Reads DWARF's numbers from memory that may be damaged or gone.
#pragma once

#include "os/memory.h"

// A read past the end gives 0, and leaves the position past the end.
typedef struct {
    uintptr_t at, end;
} cursor;

static inline void fail(cursor *in) {
    in->at = in->end + 1;
}

static inline bool has_failed(const cursor *in) {
    return in->at > in->end;
}

static inline void skip(cursor *in, uint64_t bytes) {
    in->at = has_failed(in) || bytes > in->end - in->at ? in->end + 1 : in->at + bytes;
}

static inline uint8_t read_byte(cursor *in) {
    uint8_t byte = in->at < in->end ? peek8(in->at) : 0;
    skip(in, 1);
    return byte;
}

static inline uint64_t read_unsigned(cursor *in, unsigned bytes) {
    uint64_t value = 0;
    for (unsigned i = 0; i < bytes; i++) {
        value |= (uint64_t)read_byte(in) << i * 8;
    }
    return value;
}

static inline uint64_t read_leb128(cursor *in, bool is_signed) {
    uint64_t value = 0;
    for (unsigned shift = 7; shift < 64; shift += 7) {
        uint8_t byte = read_byte(in);
        value |= (uint64_t)(byte & 0x7F) << (shift - 7);
        if (byte < 0x80) {
            return is_signed && byte >= 0x40 ? value | ~(uint64_t)0 << shift : value;
        }
    }
    fail(in);
    return 0;
}

static inline uint64_t read_uleb(cursor *in) {
    return read_leb128(in, false);
}

static inline uint64_t read_sleb(cursor *in) {
    return read_leb128(in, true);
}

// The DW_EH_PE encodings: a format in the low half of a byte, and what the value counts from in the high.
enum { PE_FORMAT = 0x0F, PE_SDATA4 = 0x0B, PE_PCREL = 0x10, PE_DATAREL = 0x30 };

static inline uint64_t read_encoded(cursor *in, uint8_t encoding) {
    enum { ABSPTR = 0, ULEB128 = 1, UDATA2 = 2, UDATA4 = 3, UDATA8 = 4, SLEB128 = 9, SDATA2 = 10, SDATA8 = 12 };
    switch (encoding & PE_FORMAT) {
    case ABSPTR:
    case UDATA8:
    case SDATA8:
        return read_unsigned(in, 8);
    case ULEB128:
        return read_uleb(in);
    case SLEB128:
        return read_sleb(in);
    case UDATA2:
        return read_unsigned(in, 2);
    case SDATA2:
        return (int16_t)read_unsigned(in, 2);
    case UDATA4:
        return read_unsigned(in, 4);
    case PE_SDATA4:
        return (int32_t)read_unsigned(in, 4);
    default:
        fail(in);
        return 0;
    }
}

static inline uintptr_t read_address(cursor *in, uint8_t encoding) {
    uintptr_t base = (encoding & ~PE_FORMAT) == PE_PCREL ? in->at : 0;
    if ((encoding & ~(PE_FORMAT | PE_PCREL)) != 0) {
        fail(in);
    }
    return base + read_encoded(in, encoding);
}
