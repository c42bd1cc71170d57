// What the core's files share. Everything here may be called from a signal handler, unless it says otherwise.
#pragma once

#include "sonde.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#define LOAD(place) __atomic_load_n(&(place), __ATOMIC_ACQUIRE)
#define STORE(place, value) __atomic_store_n(&(place), value, __ATOMIC_RELEASE)
#define REPLACE(place, old, new) __sync_bool_compare_and_swap(&(place), old, new)
#define ADD(place, value) __atomic_fetch_add(&(place), value, __ATOMIC_SEQ_CST)

enum { MOST_THREAD_IDS = 1 << 22 }; // the kernel's own limit

static inline uint64_t mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * 0x9E3779B97F4A7C15U;
    return hash ^ (hash >> 32);
}

static inline int64_t read_clock(clockid_t id) {
    struct timespec now;
    return clock_gettime(id, &now) == 0 ? now.tv_sec * 1000000000 + now.tv_nsec : -1;
}

// A fault while SIGSEGV is blocked, as it is in another library's handler for it, would end the process.
static inline bool blocks_faults(const ucontext_t *context) {
    return (((const uint8_t *)&context->uc_sigmask)[(SIGSEGV - 1) / 8] >> (SIGSEGV - 1) % 8 & 1) != 0;
}

// ---- sampler.c ----

extern sonde_session *session;

// ---- ring.c ----

// Room for a record, which the caller must commit; or NULL if the ring is full.
void *ring_claim(sonde_session *owner, size_t size);
void ring_commit(void *record, size_t size, int type);

// ---- clocks.c ----

typedef struct {
    int64_t weight, hidden;
} tick;

typedef struct {
    pid_t owner; // 0 when free
    int kind;    // a sonde_clock_kind, or 0 while the limits allow none
    int handle;  // a descriptor or a timer
    unsigned ticks;
    uintptr_t self; // the owner's pthread_self, once it has ticked
    int64_t period;
    int64_t last_time; // of the last tick, by the wall clock
    int64_t accounted; // the owner's CPU time that is in samples, or counted as lost
    tick owed;         // ticks that have not been sampled yet
    int64_t rest;      // how much must be owed before the next sample
    uint64_t random;
    int64_t java_ids[2]; // of the platform thread, and of the virtual thread that it last carried
    void *kernel_buffer;
} thread_clock;

// The calling thread's clock, if that is what sent the signal.
thread_clock *clock_of(const siginfo_t *info);
tick clock_tick(thread_clock *clock, const siginfo_t *info, int64_t time);
// Tells the clock how long its sample took, by the wall clock.
void clock_sampled(thread_clock *clock, int64_t nanos);
// The rest is not for handlers.
int clocks_start(int signal);
void clocks_stop(void);
bool clock_thread_began(void); // whether clocks are running
void clock_thread_ends(void);

// ---- allocations.c ----

void exempt_allocations(pid_t thread, bool exempt);

// ---- kernel.c ----

// NULL if there can be none; the other two take that too.
void *map_kernel_buffer(int descriptor);
void unmap_kernel_buffer(void *buffer);
// The kernel's frames at the clock's last tick.
int kernel_frames(void *buffer, ASGCT_CallFrame *frames, int limit);

// ---- births.c ----

// The return address in libc under every thread's first function, once a birth has shown it; else 0.
extern uintptr_t thread_entry;

// Has the threads that the VM starts from now on report their beginning and end. Not for handlers.
void watch_births(void);

// ---- host.c ----

// The VM's library, in memory. Not for handlers.
typedef struct {
    uintptr_t base;
    uintptr_t text_start, text_end;
    uintptr_t constants_start;
    uintptr_t data_start, initialised_end, data_end;
    uintptr_t frozen_start, frozen_end; // read-only since relocation
    const void *dynamic;
} vm_library;

#define OPENJ9_THREADS "libj9thr29.so"

extern bool on_openj9;

// The library that holds this address.
bool find_library(vm_library *library, uintptr_t inside);
bool find_vm_library(vm_library *library);
// The address of a symbol in a library that is loaded, or 0.
uintptr_t loaded_symbol(const char *library_name, const char *name);
bool read_own_memory(void *to, uintptr_t from, size_t size);
// The VM's own object for the calling thread, or 0.
uintptr_t vm_thread(void);

// ---- asgct.c ----

// Returns a sonde_outcome or one of AsyncGetCallTrace's codes.
int asgct_walk(void *context, ASGCT_CallFrame *frames, int limit, int *count);
