// What the observation of threads is on any VM: one tick's state, and the writing of its samples. Not for handlers.
#pragma once

#include "records.h"

enum {
    MAX_OBSERVED = 16, // at each tick, of many platform threads, and as many again of virtual ones
    MAX_GLANCED = 256, // whether a thread waits for a lock is seen at a glance, so more are looked at than are observed
    MAX_CANDIDATES = SONDE_MAX_SUBJECTS + MAX_GLANCED + MAX_OBSERVED,
    MAX_CARRIERS = 256,
    CPU_TIME_SLOTS = 512,
    TOLERATED_DELAY = MILLISECOND // a tick that is later than this may have waited for the threads that it observes
};

// A thread that is to be observed.
typedef struct {
    uintptr_t thread; // HotSpot's JavaThread, or 0
    int32_t subject;  // without one, the index of its Thread object in the array from Java
    int32_t flags;    // for its sample
    int64_t weight;
} candidate;

typedef struct {
    uintptr_t lock;     // an ObjectMonitor, or an object at the place that it had then
    uint64_t thread_id; // or 0
} known_owner;

typedef struct {
    sonde_observer request;
    workspace *space;
    uint64_t random;
    int recalled;

    int64_t span_start, span;
    int64_t due;
    int64_t cpu_time, last_cost; // the observer's own, to bound its cost

    int64_t time;
    int64_t lost;
    uint64_t epoch; // the heap's, at the tick
    int pause;      // a sonde_pause, or 0
    bool is_late;
    bool saw_stopped_thread;
    bool saw_running_thread;

    struct {
        pid_t thread;
        int64_t used;
    } cpu_times[CPU_TIME_SLOTS];

    // HotSpot's
    int task_count, ignored_count, carrier_count, observed_count;
    int64_t resolved_task_end;
    uint64_t observed_ids[SONDE_MAX_SUBJECTS + MAX_OBSERVED]; // the virtual threads that this tick has seen singly
    int owner_count;
    known_owner owners[2 * MAX_OBSERVED]; // those that this tick has looked for
    uintptr_t ignored[MAX_OBSERVED];
    uintptr_t carriers[MAX_CARRIERS];
    candidate candidates[MAX_CANDIDATES];
} observer;

_Static_assert(sizeof(observer) <= SONDE_OBSERVER_SIZE, "Java allocates it");

static inline bool observes_locks(const observer *o) {
    return (o->request.source & SONDE_LOCK) != 0;
}

sonde_sample begin_observation(const observer *o, int64_t weight, int flags);
// Writes the sample, and asks a running thread for its stack. Returns false if the ring is full.
bool publish_observation(observer *o, sonde_sample *sample);
