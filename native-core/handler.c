// The signal handler, and the start and stop of the clocks that signal it. It takes no lock and calls no allocator.
#include "jvm/layout.h"
#include "os/clocks.h"
#include "os/counters.h"
#include "os/signal_stacks.h"
#include "os/signals.h"
#include "ring.h"
#include "vm.h"

static bool sampling;
static int handlers_in_flight;

// HotSpot leaves room under every Java frame. An alternate stack must have room for a second signal, which a read that
// faults brings, and which takes as much as the first.
static bool has_room(const ucontext_t *context) {
    enum { WALK_BYTES = 12 << 10 };
    uintptr_t low = (uintptr_t)context->uc_stack.ss_sp;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return in_code_cache(interrupted_frame(context).pc) &&
           (context->uc_stack.ss_size == 0 || here - low > low + context->uc_stack.ss_size - here + WALK_BYTES);
}

// Native code may run on a fibre or a goroutine, and OpenJ9's compiled code on a Java stack with 8 KB to spare, so the
// walk moves to the workspace's stack. A thread with the program's own alternate stack must then raise no second
// signal: that would overwrite the first, and Go would take the fault for its own.
static void walk_where_there_is_room(interruption *in) {
    if (is_on_signal_stack(in->context) || has_room(in->context)) {
        in->space->must_not_fault = false;
        running_vm->sample_interrupted(in);
        return;
    }
    in->space->must_not_fault = in->context->uc_stack.ss_size != 0;
    if (in->space->must_not_fault) {
        heed_workspaces();
    }
    call_on_stack(in, running_vm->sample_interrupted, in->space->stack + sizeof in->space->stack);
}

// Returns the workspace with the sample in it, or NULL if there is none to be had.
static workspace *take_sample(const sonde_sample *begun, int engine, thread_clock *clock, ucontext_t *context) {
    workspace *space = borrow_workspace();
    if (space == NULL) {
        ADD(session->lost_busy, begun->weight + begun->hidden);
        return NULL;
    }
    space->sample = *begun;
    space->sample.engine = engine;
    walk_where_there_is_room(&(interruption){space, clock, context});
    return space;
}

static void answer_tick(thread_clock *clock, const siginfo_t *info, ucontext_t *context) {
    int64_t time = now();
    tick due = clock_tick(clock, info, time);
    if (due.weight == 0) {
        return;
    }
    sonde_sample begun = {.time = time,
                          .weight = due.weight,
                          .hidden = due.hidden,
                          .interval = clocks_settings()->interval,
                          .system_id = clock->owner};
    for (int engine = SONDE_WALKER; engine <= SONDE_JVMTI; engine <<= 1) {
        workspace *space = (session->engines & engine) != 0 ? take_sample(&begun, engine, clock, context) : NULL;
        if (space != NULL) {
            running_vm->finish_sample(space);
        }
    }
    clock_sampled(clock, now() - time);
}

static void answer_counter(thread_clock *clock, int index, ucontext_t *context) {
    thread_counter *counter = &clock->counters[index];
    int64_t period = clocks_settings()->counters[index].period;
    int64_t weight = counter_tick(counter, period, &clock->random);
    if (weight == 0) {
        return;
    }
    workspace *space = borrow_workspace();
    bool is_written = false;
    if (space != NULL) {
        space->sample = (sonde_sample){.time = now(),
                                       .weight = weight,
                                       .hidden = counter->lost,
                                       .interval = period,
                                       .object = (uint64_t)clocks_settings()->counters[index].event,
                                       .system_id = clock->owner,
                                       .engine = SONDE_WALKER,
                                       .flags = SONDE_COUNTER};
        walk_where_there_is_room(&(interruption){space, clock, context});
        is_written = publish_sample(space, &space->sample);
        return_workspace(space);
    }
    counter->lost = is_written ? 0 : counter->lost + weight;
    counter_sampled(counter);
}

// Signals that are pending together arrive as one, so each counter is looked at whichever sent it.
static void answer_counters(thread_clock *clock, ucontext_t *context) {
    for (int i = 0; i < SONDE_MAX_COUNTERS; i++) {
        if (LOAD(clock->counters[i].descriptor) != 0) {
            answer_counter(clock, i, context);
        }
    }
}

// Time outside Java is observed directly. So time that was seen in Java must go to a stack in Java, or native code
// would get more than its share.
static void answer_request(thread_clock *clock, ucontext_t *context) {
    stack_request request = take_request(clock);
    if (request.time == 0) {
        return;
    }
    sonde_sample begun = {.time = now(), .system_id = clock->owner, .flags = SONDE_REQUESTED};
    if (waited_for_cpu(clock, request)) {
        begun.flags |= SONDE_WAITED_FOR_CPU;
    }
    for (int engine = SONDE_WALKER; engine <= SONDE_JVMTI; engine <<= 1) {
        workspace *space = (session->engines & engine) != 0 ? take_sample(&begun, engine, clock, context) : NULL;
        if (space != NULL && engine == SONDE_WALKER && request.attempts > 0 &&
            (space->sample.flags & SONDE_IN_JAVA) == 0) {
            return_workspace(space);
            renew_request(clock, (stack_request){request.time, request.attempts - 1, false});
            return;
        }
        if (space != NULL) {
            running_vm->finish_sample(space);
        }
    }
}

// Exported, so that another copy of Sonde knows it by its name.
__attribute__((visibility("default"))) void sonde_on_signal(int signal, siginfo_t *info, void *context) {
    if (signal == 0) {
        answer_other_copy(info);
        return;
    }
    int saved_errno = errno;
    ADD(handlers_in_flight, 1);
    thread_clock *clock = __atomic_load_n(&sampling, __ATOMIC_SEQ_CST) ? clock_of(info) : NULL;
    if (clock != NULL && is_counter(clock, info)) {
        answer_counters(clock, context);
    } else if (clock != NULL && is_trigger(clock, info)) {
        answer_request(clock, context);
    } else if (clock != NULL) {
        answer_tick(clock, info, context);
    }
    ADD(handlers_in_flight, -1);
    install_signal_stack_on_return(context);
    errno = saved_errno;
}

int64_t sonde_stop(int64_t unused) {
    __atomic_store_n(&sampling, false, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&handlers_in_flight, __ATOMIC_SEQ_CST) != 0) {
        sched_yield();
    }
    clocks_stop();
    release_signal();
    return 0;
}

int64_t sonde_start(int64_t session_at) {
    sonde_stop(0);
    session = (sonde_session *)session_at;
    if (session->interval == 0 && session->fallback_interval == 0 && session->counter_count == 0) {
        return 0;
    }
    int signal = claim_signal(sonde_on_signal);
    if (signal < 0) {
        return signal;
    }
    running_vm->hook_threads();
    sonde_library_changes(0);
    __atomic_store_n(&sampling, true, __ATOMIC_SEQ_CST);
    int result = clocks_start(signal);
    if (result < 0) {
        sonde_stop(0);
    }
    return result;
}

int64_t sonde_probe(int64_t unused) {
    workspace *space = borrow_workspace();
    if (space == NULL) {
        return -EBUSY;
    }
    space->sample = (sonde_sample){.engine = SONDE_WALKER, .flags = SONDE_CHECK};
    running_vm->sample_caller(space);
    bool written = publish_sample(space, &space->sample);
    return_workspace(space);
    return written ? 0 : -EBUSY;
}
