// What all of the core's files share. A function may be called from a signal handler unless its header says otherwise.
#pragma once

#include "sonde.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define REPLACE(place, old, new) __sync_bool_compare_and_swap(&(place), old, new)
#define EXCHANGE(place, value) __atomic_exchange_n(&(place), value, __ATOMIC_SEQ_CST)
// Plain reads before this are done before those after it. x86-64 keeps that order by itself, and arm64 does not.
#define READ_BARRIER() __atomic_thread_fence(__ATOMIC_ACQUIRE)
#define ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_SEQ_CST)

enum { MICROSECOND = 1000, MILLISECOND = 1000000, SECOND = 1000000000 };

static inline int64_t min(int64_t one, int64_t other) {
    return one < other ? one : other;
}

static inline int64_t max(int64_t one, int64_t other) {
    return one > other ? one : other;
}

static inline uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

static inline int64_t random_below(uint64_t *state, int64_t bound) {
    *state += 0x5851F42D4C957F2DU;
    return (int64_t)(mix(mix(*state, 0), 1) % (uint64_t)bound);
}

// Nanoseconds, or -1.
static inline int64_t read_clock(clockid_t id) {
    struct timespec time;
    return clock_gettime(id, &time) == 0 ? time.tv_sec * SECOND + time.tv_nsec : -1;
}

static inline int64_t now(void) {
    return read_clock(CLOCK_MONOTONIC);
}

static inline struct timespec to_timespec(int64_t nanos) {
    return (struct timespec){nanos / SECOND, nanos % SECOND};
}

static inline pid_t current_tid(void) {
    return (pid_t)syscall(SYS_gettid);
}
