// Chooses the samples of native memory, and takes them inside the allocator's caller, whatever locks that holds.
#pragma once

#include "base.h"

enum { COUNTDOWN_BITS = 10 };

// Thread-local storage may itself call malloc, so threads are spread over these. Two that share one lose an update now
// and then, which costs a sample in thousands.
typedef struct {
    _Alignas(64) int64_t bytes_left;
    uint64_t random;
} countdown;

extern countdown countdowns[1 << COUNTDOWN_BITS];
extern size_t native_interval; // 0 while off

void start_counting(int64_t interval);
// Waits for the samples that are being taken.
void stop_counting(void);

// The function's name becomes the innermost frame.
void sample_block(const char *function, const void *block, size_t size);
void count_mapping(const void *start, size_t size);

static inline countdown *own_countdown(void) {
    return &countdowns[(uintptr_t)__builtin_thread_pointer() * 0x9E3779B97F4A7C15U >> (64 - COUNTDOWN_BITS)];
}

static inline void *count_block(const char *function, void *block, size_t size) {
    countdown *own = own_countdown();
    int64_t left = __atomic_load_n(&own->bytes_left, __ATOMIC_RELAXED) - (int64_t)size;
    size_t interval = __atomic_load_n(&native_interval, __ATOMIC_RELAXED);
    if (__builtin_expect(size < interval && left > 0, 1)) {
        __atomic_store_n(&own->bytes_left, left, __ATOMIC_RELAXED);
    } else if (interval != 0 && block != NULL) {
        sample_block(function, block, size);
    }
    return block;
}
