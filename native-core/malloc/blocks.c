// An entry is 0, or a serial number above an address without its three low bits. A handle has the entry's index in
// place of the address, so it goes stale when its block is freed, whatever takes the entry next.
#include "malloc/blocks.h"

enum { BUCKET_SIZE = 8, BLOCKS = BUCKET_SIZE << BUCKET_BITS, POINTS = 1 << 16, ADDRESS_BITS = 45, SERIALS = 1 << 18 };

static const uint64_t ADDRESS_MASK = (UINT64_C(1) << ADDRESS_BITS) - 1;

uint8_t bucket_sizes[1 << BUCKET_BITS];

static _Alignas(64) uint64_t entries[BLOCKS + POINTS];
static size_t points_end = BLOCKS; // no point lies past it
static unsigned serials;

static uint64_t key_of(uintptr_t address) {
    return address >> 3 & ADDRESS_MASK;
}

static int64_t handle_of(uint64_t entry, size_t index) {
    return (int64_t)(UINT64_C(1) << 63 | (entry & ~ADDRESS_MASK) | index);
}

static int64_t insert(uintptr_t address, size_t from, size_t to) {
    uint64_t entry = (uint64_t)(ADD(serials, 1) % SERIALS) << ADDRESS_BITS | key_of(address);
    for (size_t i = from; i < to; i++) {
        if (LOAD(entries[i]) == 0 && REPLACE(entries[i], 0, entry)) {
            return handle_of(entry, i);
        }
    }
    return 0;
}

static void remove_entry(size_t index, uint64_t entry) {
    if (REPLACE(entries[index], entry, 0) && index < BLOCKS) {
        ADD(bucket_sizes[index / BUCKET_SIZE], -1);
    }
}

int64_t handle_of_block(uintptr_t address) {
    size_t first = bucket_of(address) * BUCKET_SIZE;
    for (size_t i = first; i < first + BUCKET_SIZE; i++) {
        uint64_t entry = LOAD(entries[i]);
        if (entry != 0 && (entry & ADDRESS_MASK) == key_of(address)) {
            return handle_of(entry, i);
        }
    }
    return 0;
}

void untrack_block(uintptr_t address) {
    int64_t handle = handle_of_block(address);
    if (handle != 0) {
        untrack(handle);
    }
}

int64_t track_block(uintptr_t address) {
    untrack_block(address); // an earlier one, which was freed unseen
    size_t bucket = bucket_of(address);
    int64_t handle = insert(address, bucket * BUCKET_SIZE, (bucket + 1) * BUCKET_SIZE);
    ADD(bucket_sizes[bucket], handle != 0);
    return handle;
}

int64_t track_point(uintptr_t address) {
    int64_t handle = insert(address, BLOCKS, BLOCKS + POINTS);
    size_t end = (handle & ADDRESS_MASK) + 1;
    for (size_t seen = LOAD(points_end); seen < end; seen = LOAD(points_end)) {
        REPLACE(points_end, seen, end);
    }
    return handle;
}

void untrack_points(uintptr_t start, size_t size) {
    for (size_t i = BLOCKS, end = LOAD(points_end); i < end; i++) {
        uint64_t entry = __atomic_load_n(&entries[i], __ATOMIC_RELAXED);
        if (entry != 0 && (entry & ADDRESS_MASK) - key_of(start) < size >> 3) {
            remove_entry(i, entry);
        }
    }
}

static uint64_t entry_of(int64_t handle) {
    size_t index = handle & ADDRESS_MASK;
    uint64_t entry = LOAD(entries[index]);
    return handle_of(entry, index) == handle ? entry : 0;
}

bool is_tracked(int64_t handle) {
    return entry_of(handle) != 0;
}

void untrack(int64_t handle) {
    uint64_t entry = entry_of(handle);
    if (entry != 0) {
        remove_entry(handle & ADDRESS_MASK, entry);
    }
}
