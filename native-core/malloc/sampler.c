#include "malloc/sampler.h"

#include "jvm/layout.h"
#include "malloc/blocks.h"
#include "os/clocks.h"
#include "os/memory.h"
#include "ring.h"
#include "vm.h"

// A mapping may be given back in parts, so a large one is sampled at several points.
enum { MAX_POINTS = 16 };

countdown countdowns[1 << COUNTDOWN_BITS];
size_t native_interval;

static pid_t process;
static uintptr_t heap_start, heap_size; // 0 for ZGC, whose heap is a mapped file
static int samples_in_flight;

// What a sampled call has taken.
typedef struct {
    const char *function;
    uintptr_t address;
    size_t size;
    bool is_mapping;
    int64_t weight, interval;
} allocation;

// Varying the distance keeps the samples out of step with the work.
static int64_t next_distance(countdown *own, int64_t interval) {
    return interval - interval / 2 + random_below(&own->random, interval / 2 * 2 + 1);
}

// A block of an interval or more stands for itself, and a smaller one for an interval if the countdown ends in it.
static int64_t weigh(size_t size, int64_t interval) {
    if (size >= (size_t)interval) {
        return (int64_t)size;
    }
    countdown *own = own_countdown();
    int64_t left = LOAD(own->bytes_left) - (int64_t)size;
    int64_t weight = 0;
    for (left = max(left, -(int64_t)size); left <= 0; left += next_distance(own, interval)) {
        weight += interval;
    }
    STORE(own->bytes_left, left);
    return weight;
}

// A burst outruns the reader. Each time that the room in the ring halves, the interval grows fourfold, and a sample
// that is kept stands for those that are not. An exact count must know of each loss instead.
static void thin_for_room(allocation *taken) {
    enum { MAX_HALVINGS = 6 };
    int64_t capacity = (int64_t)session->capacity;
    int64_t room = taken->interval == 1 ? capacity : ring_room(session);
    for (int i = 1; i <= MAX_HALVINGS && room < capacity >> i; i++) {
        taken->interval *= 4;
    }
    if (room < capacity / 2 && taken->weight < taken->interval) {
        taken->weight = random_below(&own_countdown()->random, taken->interval) < taken->weight ? taken->interval : 0;
    }
}

// The caller may be on a small stack, so the walk moves to the workspace's, where no other handler may find it.
static void walk_caller(workspace *space) {
    ucontext_t *context = (ucontext_t *)(space->stack + sizeof space->stack) - 1;
    memset(context, 0, sizeof *context);
    uint64_t faults = UINT64_C(1) << (SIGSEGV - 1) | UINT64_C(1) << (SIGBUS - 1);
    uint64_t others = ~faults;
    uint64_t blocked = 0;
    stack_t alternate = {.ss_size = 0};
    syscall(SYS_rt_sigprocmask, SIG_BLOCK, &others, &blocked, sizeof blocked);
    syscall(SYS_sigaltstack, NULL, &alternate);
    space->must_not_fault = (blocked & faults) != 0 || alternate.ss_size != 0;
    if (space->must_not_fault) {
        heed_workspaces();
    }

    thread_clock clock = {.owner = 0};
    capture_context(context);
    call_on_stack(&(interruption){space, &clock, context}, running_vm->sample_interrupted,
                  (void *)((uintptr_t)context & -(uintptr_t)STACK_ALIGNMENT));
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &blocked, NULL, sizeof blocked);
}

static void publish_parts(workspace *space, const allocation *taken) {
    int64_t parts = taken->is_mapping ? max(1, min(MAX_POINTS, (int64_t)taken->size / taken->interval)) : 1;
    sonde_sample *sample = &space->sample;
    for (int64_t i = 0; i < parts; i++) {
        int64_t handle = 0;
        sample->weight = taken->weight / parts + (i < taken->weight % parts);
        if (session->tracks_blocks != 0) {
            handle = taken->is_mapping ? track_point(taken->address + taken->size / parts * i + taken->size / parts / 2)
                                       : track_block(taken->address);
            ADD(session->untracked_bytes, handle == 0 ? sample->weight : 0);
        }
        sample->object = (uint64_t)handle;
        if (!publish_sample(space, sample)) {
            ADD(session->lost_native_bytes, sample->weight);
            if (handle != 0) {
                untrack(handle);
            }
        }
    }
}

static void record(const allocation *taken, pid_t thread) {
    workspace *space = borrow_workspace();
    if (space == NULL) {
        ADD(session->lost_native_bytes, taken->weight);
        return;
    }
    space->sample = (sonde_sample){.time = now(),
                                   .interval = taken->interval,
                                   .system_id = thread,
                                   .engine = SONDE_WALKER,
                                   .flags = SONDE_NATIVE_MEMORY};
    walk_caller(space);
    put_type(space, &space->sample, (text){(uintptr_t)taken->function, strlen(taken->function)});
    publish_parts(space, taken);
    return_workspace(space);
}

// The child of a fork has the hooks, but no reader.
static void sample(allocation taken) {
    taken.interval = (int64_t)LOAD(native_interval);
    taken.weight = taken.interval == 0 ? 0 : weigh(taken.size, taken.interval);
    if (taken.weight == 0) {
        return;
    }
    int saved_errno = errno;
    pid_t self = current_tid();
    if (!is_exempt(self) && getpid() == process) {
        ADD(samples_in_flight, 1);
        if (__atomic_load_n(&native_interval, __ATOMIC_SEQ_CST) != 0) {
            thin_for_room(&taken);
            if (taken.weight != 0) {
                record(&taken, self);
            }
        }
        ADD(samples_in_flight, -1);
    }
    errno = saved_errno;
}

__attribute__((noinline)) void sample_block(const char *function, const void *block, size_t size) {
    sample((allocation){.function = function, .address = (uintptr_t)block, .size = size});
}

void count_mapping(const void *start, size_t size) {
    if (LOAD(native_interval) != 0 && (uintptr_t)start - heap_start >= heap_size) {
        sample((allocation){.function = "mmap", .address = (uintptr_t)start, .size = size, .is_mapping = true});
    }
}

// Each countdown begins as if it had long been running, so that a thread's first byte is as likely as any.
static void restart_countdowns(int64_t interval) {
    enum { LEAD = 8 };
    uint64_t seed = now();
    for (size_t i = 0; i < sizeof countdowns / sizeof *countdowns; i++) {
        countdown fresh = {.random = mix(seed, i)};
        fresh.bytes_left = -LEAD * interval - random_below(&fresh.random, LEAD * interval);
        while (fresh.bytes_left <= 0) {
            fresh.bytes_left += next_distance(&fresh, interval);
        }
        countdowns[i] = fresh;
    }
}

void start_counting(int64_t interval) {
    if ((size_t)interval != native_interval) {
        process = getpid();
        heap_start = peek(vm.reserved_start_at);
        heap_size = peek(vm.reserved_words_at) * WORD;
        restart_countdowns(interval);
        STORE(native_interval, interval);
    }
}

void stop_counting(void) {
    __atomic_store_n(&native_interval, 0, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&samples_in_flight, __ATOMIC_SEQ_CST) != 0) {
        sched_yield();
    }
}
