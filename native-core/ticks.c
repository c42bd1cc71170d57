// When threads are observed, for wall time and lock waits. Time is cut into spans of one interval, and each span has
// one tick, at a random moment. So every moment has the same chance, whatever the program's rhythm.
//
// The observer waits here and not in Java, since a thread in Java stops for every pause of the VM's.
#include "jvm/heap.h"
#include "ring.h"
#include "vm.h"

#include <linux/futex.h>

// Spans grow if a tick costs more than this, or than a tenth of the interval. Threads that are observed at every tick
// add to it.
enum { TICK_BUDGET = 250 * MICROSECOND };

// From Linux 6.12, a thread that asks for a short time slice gets a processor as soon as it wakes. Otherwise it would
// tend to wake when a busy thread goes to sleep, and so take that thread's work for sleep. Older kernels ignore this.
static void ask_for_short_slices(void) {
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } scheduling = {0};
    if (syscall(SYS_sched_getattr, 0, &scheduling, sizeof scheduling, 0) == 0 && scheduling.policy == SCHED_OTHER) {
        scheduling.runtime = 100 * (uint64_t)MICROSECOND;
        syscall(SYS_sched_setattr, 0, &scheduling, 0);
    }
}

// One slow tick, such as the first, which links and loads, says nothing of the next.
static void schedule_span(observer *o, int64_t start) {
    int64_t interval = o->request.interval;
    int64_t cpu_time = read_clock(CLOCK_THREAD_CPUTIME_ID);
    int64_t cost = o->cpu_time == 0 ? 0 : cpu_time - o->cpu_time;
    int64_t budget = TICK_BUDGET + TICK_BUDGET * o->request.task_end / MAX_OBSERVED;
    double stretch = (double)min(cost, o->last_cost) / (double)min(budget, interval / 10);
    o->cpu_time = cpu_time;
    o->last_cost = cost;
    o->span_start = start;
    o->span = stretch > 1 ? (int64_t)((double)interval * stretch) : interval;
    o->due = start + random_below(&o->random, o->span);
}

static void sleep_until(observer *o, int64_t time) {
    struct timespec until = to_timespec(time);
    syscall(SYS_futex, &o->recalled, FUTEX_WAIT_BITSET_PRIVATE, 0, &until, NULL, FUTEX_BITSET_MATCH_ANY);
}

// Returns false if the observer was recalled first.
static bool await_tick(observer *o) {
    while (EXCHANGE(o->recalled, 0) == 0) {
        if (now() >= o->due) {
            o->space = borrow_workspace();
            if (o->space != NULL) {
                return true;
            }
        }
        sleep_until(o, max(o->due, now() + (now() >= o->due ? MILLISECOND : 0)));
    }
    return false;
}

static void open_tick(observer *o) {
    o->time = now();
    STORE(o->request.open_tick, o->time);
    o->is_late = o->time - o->due > TOLERATED_DELAY;
    o->epoch = heap_epoch();
    o->lost = 0;
    o->pause = 0;
    o->saw_stopped_thread = false;
    o->saw_running_thread = false;
}

// Without its record a tick's samples count for nothing, so this waits for room. The next tick is then late.
static void publish_tick(observer *o, const sonde_tick *tick) {
    sonde_tick *record = ring_claim(session, sizeof *record);
    while (record == NULL && LOAD(o->recalled) == 0) {
        sonde_wake(0);
        sleep_until(o, now() + MILLISECOND);
        record = ring_claim(session, sizeof *record);
    }
    if (record != NULL) {
        memcpy(&record->time, &tick->time, sizeof *tick - sizeof tick->header);
        ring_commit(record, sizeof *record, SONDE_TICK);
    }
}

// The tick covers each further span whose own tick would have come before the threads could be seen to move again.
static void close_tick(observer *o, int64_t stood_until) {
    int64_t spans = (stood_until - o->span_start) / o->span;
    int64_t unfinished = (stood_until - o->span_start) % o->span;
    int64_t next_due = random_below(&o->random, o->span);
    bool is_covered = spans == 0 || next_due < unfinished;
    spans += is_covered;
    int64_t end = o->span_start + spans * o->span;
    publish_tick(o, &(sonde_tick){.time = o->time,
                                  .interval = o->request.interval,
                                  .end = end,
                                  .span = o->span,
                                  .spans = spans,
                                  .lost = o->lost,
                                  .source = (int32_t)o->request.source,
                                  .pause = o->pause});
    STORE(o->request.open_tick, 0);
    return_workspace(o->space);
    int64_t span = o->span;
    schedule_span(o, end);
    if (!is_covered) {
        o->span = span;
        o->due = end + next_due;
    }
}

// Between two collections the threads have run, as they have while the observer did work of its own.
static bool has_only_stood(const observer *o) {
    return heap_epoch() <= o->epoch + 1 && read_clock(CLOCK_THREAD_CPUTIME_ID) - o->cpu_time <= TOLERATED_DELAY;
}

// The way through Java to choose threads ends at any safepoint that has begun meanwhile. If that is what held the
// observer up, the other threads have stood where it saw them. But if all of them were waiting, one has woken since
// and brought on the collection, and their wall time in it is left to the next tick.
static void complete_tick(observer *o) {
    int64_t returned = now();
    bool collected = heap_epoch() != o->epoch;
    if (returned - o->time > TOLERATED_DELAY && o->pause == 0) {
        o->is_late = true;
        bool is_explained = observes_locks(o) ? has_only_stood(o) : o->saw_running_thread;
        if ((collected && is_explained) || o->saw_stopped_thread) {
            o->pause = collected ? SONDE_COLLECTION : SONDE_SAFEPOINT;
        }
    }
    running_vm->complete_tick(o);
    close_tick(o, o->pause != 0 ? now() : o->time);
}

static void check(observer *o) {
    o->space = borrow_workspace();
    if (o->space != NULL) {
        running_vm->check_observer(o);
        return_workspace(o->space);
    }
}

int64_t sonde_observe(int64_t observer_at) {
    observer *o = (observer *)observer_at;
    if ((o->request.source & SONDE_CHECK) != 0) {
        check(o);
        return 0;
    }
    if (o->span == 0) {
        ask_for_short_slices();
        o->random = mix(now(), observer_at);
        schedule_span(o, now());
    }
    if (o->request.open_tick != 0) {
        complete_tick(o);
    }
    while (true) {
        running_vm->prepare_tick(o);
        if (!await_tick(o)) {
            return 0;
        }
        open_tick(o);
        if (!running_vm->begin_tick(o)) {
            return 1;
        }
        close_tick(o, now());
    }
}

int64_t sonde_recall(int64_t observer_at) {
    observer *o = (observer *)observer_at;
    STORE(o->recalled, 1);
    return syscall(SYS_futex, &o->recalled, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
}
