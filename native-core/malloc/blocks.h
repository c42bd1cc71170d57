// The sampled blocks of native memory that have not been freed. It takes no lock and allocates nothing.
#pragma once

#include "base.h"

enum { BUCKET_BITS = 15 };

// How many blocks each bucket holds. Most calls of free get no further than this.
extern uint8_t bucket_sizes[1 << BUCKET_BITS];

static inline size_t bucket_of(uintptr_t address) {
    return address * 0x9E3779B97F4A7C15U >> (64 - BUCKET_BITS);
}

static inline bool may_be_tracked(const void *block) {
    return __atomic_load_n(&bucket_sizes[bucket_of((uintptr_t)block)], __ATOMIC_RELAXED) != 0;
}

// These two return a handle, or 0 if there is no room. A point stands for a part of a mapping.
int64_t track_block(uintptr_t address);
int64_t track_point(uintptr_t address);

// Must come before the memory is given back, since another thread may then be given it.
void untrack_block(uintptr_t address);
void untrack_points(uintptr_t start, size_t size);
// The block's handle, or 0.
int64_t handle_of_block(uintptr_t address);

// No reference of the VM's is negative.
static inline bool is_block_handle(int64_t handle) {
    return handle < 0;
}

bool is_tracked(int64_t handle);
void untrack(int64_t handle);
