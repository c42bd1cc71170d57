// One thread's CPU clock, which signals that thread. perf.c and timer.c are its two kinds, and clocks.c keeps them all.
#pragma once

#include "base.h"

enum {
    SHORTEST_PERIOD = 50 * MICROSECOND, // a clock's first period repeats until its thread has taken a signal
    TICKS_PER_PERIOD = 16               // changing a period costs as much as a sample, so it is not done for each
};

// The CPU time that a signal stands for.
typedef struct {
    int64_t weight;
    int64_t hidden; // in the kernel, where perf would not sample
} tick;

// A wish for the thread's stack, as soon as it runs in user mode.
typedef struct {
    int64_t time; // 0 for none
    int attempts; // at finding the thread in Java, where it was seen
    bool was_off_cpu;
} stack_request;

// One perf event that signals the thread after so many occurrences.
typedef struct {
    int descriptor; // 0 for none
    unsigned ticks;
    int64_t period;
    int64_t accounted; // the count that is in samples, or that taking them has caused
    int64_t lost;      // what the samples stood for that could not be written since the last that could
} thread_counter;

typedef struct {
    pid_t owner; // 0 when free
    int kind;    // a sonde_clock_kind, or 0 for none
    int handle;  // a descriptor or a timer
    bool denied; // it should have a kind, but the limits allow none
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
    int triggers[2]; // the descriptors that answer a stack_request; the first is 0 while there are none
    stack_request request;
    long major_faults;
    thread_counter counters[SONDE_MAX_COUNTERS];
} thread_clock;

// What holds for all clocks from one start to the next.
typedef struct {
    int signal; // 0 while stopped
    int64_t interval;
    int64_t kernel_tick;
    int counter_count;
    struct {
        int64_t event, period;
    } counters[SONDE_MAX_COUNTERS];
} clock_settings;

// How the kernel names another thread's CPU clock.
static inline clockid_t cpu_clock(pid_t thread) {
    return (clockid_t)(~(unsigned)thread << 3 | 6);
}
