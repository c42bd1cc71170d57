// A writer and the reader of the ring, for both of its checks. The includer defines how a plain word is read and
// written, and includes ring.c first.
#include <stdio.h>
#include <stdlib.h>

static void require(bool holds, const char *fault) {
    if (holds) return;
    printf("FAULT: %s\n", fault);
    exit(1);
}

// A record says in its first word whose it is, its number and its size. Every other word follows from that.
static uint32_t word_of(uint32_t writer, uint32_t number, uint32_t size) {
    return size << 20 | (number & 0xFFF) << 8 | (writer + 1);
}

// The size is a multiple of 4, and at least 12.
static bool write_record(sonde_session *owner, uint32_t writer, uint32_t number, uint32_t size) {
    uint32_t *record = ring_claim(owner, size);
    if (record == NULL) return false;
    require((uintptr_t)record + size <= owner->ring + owner->capacity, "a record runs over the end");
    for (uint32_t i = 2; i < size / 4; i++) PLAIN_STORE(record[i], word_of(writer, number, size) + i - 2);
    ring_commit(record, size, SONDE_SAMPLE);
    return true;
}

typedef enum { EMPTY, UNCOMMITTED, PADDING, RECORD } reading;

// Ring.read in Java, for one record. It counts each writer's records, which must come in order.
static reading read_record(sonde_session *owner, uint32_t *counts, uint32_t writers) {
    uint64_t tail = owner->tail; // which it alone writes
    if (tail >= LOAD(owner->head)) return EMPTY;
    uint64_t offset = tail & (owner->capacity - 1);
    uint32_t *record = (uint32_t *)(owner->ring + offset);
    uint32_t size = LOAD(record[0]);
    if (size == 0) return UNCOMMITTED;
    require(size % 8 == 0 && offset + size <= owner->capacity, "a size is garbage");
    uint32_t type = PLAIN_LOAD(record[1]);
    require(type == SONDE_SAMPLE || type == SONDE_PADDING, "a type is garbage");
    if (type == SONDE_SAMPLE) {
        uint32_t first = PLAIN_LOAD(record[2]);
        uint32_t writer = (first & 0xFF) - 1;
        uint32_t written = first >> 20;
        require(writer < writers && aligned(written) == size, "a record is garbage");
        require(first == word_of(writer, counts[writer]++, written), "a record is lost, repeated or out of order");
        for (uint32_t i = 3; i < written / 4; i++) require(PLAIN_LOAD(record[i]) == first + i - 2, "a record is torn");
    }
    for (uint32_t i = 0; i < size / 8; i++) PLAIN_STORE(((uint64_t *)record)[i], 0);
    STORE(owner->tail, tail + size);
    return type == SONDE_SAMPLE ? RECORD : PADDING;
}
