// Explores every interleaving of ring.c's writers with its reader, at each access to the ring. Memory is sequentially
// consistent here; the orderings are ThreadSanitizer's to judge. Each argument is a writer's sizes, as in 16,24.
//
// A thread's place within an operation is the list of values that it has read. To move it by one access, the operation
// is run from its start on those values, then once on the real memory, and is left at the access after that.
#include "base.h"

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CAPACITY = 64, MAX_WRITERS = 3, READER = MAX_WRITERS, MAX_ACCESSES = 64, MAX_RECORDS = 8, SLOTS = 1 << 22 };

typedef struct {
    uint64_t head, tail;
    uint64_t ring[CAPACITY / 8];
} memory;

typedef struct {
    uint32_t done; // operations
    uint32_t accesses;
    uint32_t values[MAX_ACCESSES];
    uint64_t tail; // the reader's, when its operation began
} thread;

typedef struct {
    memory shared;
    thread threads[READER + 1];
    uint32_t written[MAX_WRITERS], read[MAX_WRITERS];
} state;

static uint64_t bytes[2 * CAPACITY / 8]; // with room for a record that runs over the end
static sonde_session shared = {.capacity = CAPACITY};
static state next;
static thread *running;
static uint32_t replayed;
static bool moved;
static jmp_buf preempted;
static long lost_races, refusals, paddings, waits, states;

static bool is_real(void) {
    if (moved) _longjmp(preempted, 1);
    if (replayed < running->accesses) return false;
    moved = true;
    shared.head = next.shared.head;
    shared.tail = next.shared.tail;
    memcpy(bytes, next.shared.ring, CAPACITY);
    return true;
}

static uint32_t noted(uint64_t value) {
    if (running->accesses == MAX_ACCESSES) abort();
    return running->values[running->accesses++] = (uint32_t)value;
}

static uint32_t recalled(void) {
    return running->values[replayed++];
}

static bool swap(uint64_t *place, uint64_t expected, uint64_t value) {
    if (!is_real()) return recalled();
    bool won = *place == expected;
    lost_races += !won;
    if (won) *place = value;
    return noted(won);
}

#undef LOAD
#undef STORE
#define LOAD(place) (is_real() ? noted(place) : recalled())
#define PLAIN_LOAD LOAD
#define PLAIN_STORE(place, value) (is_real() ? ((place) = (value), noted(0)) : recalled())
// A plain write in ring.c goes with the access before it, so an empty access keeps it apart from a release.
#define STORE(place, value) (PLAIN_STORE(place, value), LOAD(0))
#define __atomic_compare_exchange_n(place, expected, value, ...) swap(place, *(expected), value)
#define syscall(...) (void)0
#include "ring.c"
#include "ring_parties.h"

static uint32_t writers;
static uint32_t sizes[MAX_WRITERS][MAX_RECORDS + 1];

static void write_next(uint32_t writer) {
    bool written = write_record(&shared, writer, next.written[writer], sizes[writer][running->done]);
    next.written[writer] += written;
    refusals += !written;
    *running = (thread){.done = running->done + 1};
}

static void read_next(void) {
    uint32_t counts[MAX_WRITERS];
    memcpy(counts, next.read, sizeof counts);
    shared.tail = running->tail;
    reading found = read_record(&shared, counts, writers);
    memcpy(next.read, counts, sizeof counts);
    paddings += found == PADDING;
    waits += found == UNCOMMITTED;
    bool all_committed = true;
    for (uint32_t i = 0; i < writers; i++) all_committed &= next.threads[i].accesses == 0;
    require(found != UNCOMMITTED || !all_committed, "the reader waits for ever");
    *running = (thread){.tail = shared.tail};
}

static void advance(uint32_t who) {
    running = &next.threads[who];
    replayed = 0;
    moved = false;
    if (_setjmp(preempted) == 0) who == READER ? read_next() : write_next(who);
    next.shared = (memory){shared.head, shared.tail, {0}};
    memcpy(next.shared.ring, bytes, CAPACITY);
    require(shared.head - shared.tail <= CAPACITY, "the head has lapped the tail");
}

static bool is_new(const state *now) {
    static uint64_t seen[SLOTS];
    uint64_t hash = 1;
    for (size_t at = 0; at < sizeof *now; at += 8) {
        uint64_t word = 0;
        memcpy(&word, (const char *)now + at, 8);
        hash = mix(hash, word);
    }
    size_t slot = hash % SLOTS;
    for (; seen[slot] != 0; slot = (slot + 1) % SLOTS) {
        if (seen[slot] == hash) return false;
    }
    if (++states > SLOTS / 4 * 3) abort();
    seen[slot] = hash;
    return true;
}

static void explore(state now) {
    if (!is_new(&now)) return;
    bool ended = now.shared.head == now.shared.tail && now.threads[READER].accesses == 0;
    for (uint32_t who = 0; who <= READER; who++) {
        if (who != READER && sizes[who][now.threads[who].done] == 0) continue;
        ended &= who == READER;
        next = now;
        advance(who);
        explore(next);
    }
    require(!ended || memcmp(now.written, now.read, sizeof now.read) == 0, "a record is lost");
    require(!ended || memcmp(now.shared.ring, (char[CAPACITY]){0}, CAPACITY) == 0, "an empty ring is not zero");
}

int main(int count, char **arguments) {
    for (; writers < MAX_WRITERS && (int)writers + 1 < count; writers++) {
        char *size = strtok(arguments[writers + 1], ",");
        for (int i = 0; size != NULL && i < MAX_RECORDS; i++, size = strtok(NULL, ",")) sizes[writers][i] = atoi(size);
    }
    shared.ring = (uintptr_t)bytes;
    explore((state){0});
    require(lost_races > 0 && refusals > 0 && paddings > 0 && waits > 0, "the case is too small to show everything");
    printf("%ld states\n", states);
    return 0;
}
