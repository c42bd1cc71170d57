// The signal handler, and the session that it serves. It takes no lock and allocates nothing.
#include "openj9.h"
#include "x86_64.h"

#include <sys/prctl.h>

sonde_session *session;

static bool sampling;
static int handlers_in_flight;
static int own_signal; // 0 while idle

void identify_caller(workspace *space, uintptr_t thread, int64_t last_ids[2], sonde_sample *sample) {
    uint64_t epoch = thread != 0 ? heap_epoch() : 0;
    // A whole stack shows whose it is. For the rest, what is mounted is the better guess.
    bool carriers =
        sample->way == SONDE_WALKER && sample->outcome == SONDE_WHOLE && (sample->flags & SONDE_VIRTUAL) == 0;
    uintptr_t object = epoch == 0  ? 0
                       : on_openj9 ? peek(thread + vm.thread_object)
                       : carriers  ? 0
                                   : mounted_thread(thread);
    bool is_virtual = object != 0 && (!on_openj9 || heap_field(object, vm.java_thread_holder) == 0);
    sample->flags |= is_virtual ? SONDE_VIRTUAL : 0;
    object = epoch == 0 || object != 0 || on_openj9 ? object : heap_handle(thread + vm.thread_object);
    int64_t *last_id = &last_ids[(sample->flags & SONDE_VIRTUAL) != 0];
    if (identify(space, object, epoch, sample)) {
        *last_id = sample->thread_id;
        return;
    }
    struct {
        sonde_text header;
        char bytes[16];
    } name = {{0, 0}, {0}};
    name.header.size = prctl(PR_GET_NAME, name.bytes) == 0 ? (int32_t)strlen(name.bytes) : 0;
    memcpy(space->identity, &name, sizeof name);
    sample->identity_size = (int32_t)sizeof name.header + ((name.header.size + 7) & ~7);
    sample->thread_id = *last_id;
    sample->flags |= SONDE_SYSTEM_NAME;
}

// The walk is over before the claim, so nothing can come between a claim and its commit.
bool publish(const workspace *space, const sonde_sample *sample) {
    size_t frames_size = sample->frame_count * sizeof *space->frames;
    size_t size = sizeof *sample + frames_size + sample->identity_size;
    uint8_t *record = sample->outcome == RING_FULL ? NULL : ring_claim(session, size);
    if (record == NULL) {
        return false;
    }
    memcpy(record + sizeof sample->header, &sample->time, sizeof *sample - sizeof sample->header);
    memcpy(record + sizeof *sample, space->frames, frames_size);
    memcpy(record + sizeof *sample + frames_size, space->identity, sample->identity_size);
    ring_commit(record, size, SONDE_SAMPLE);
    return true;
}

void publish_tick(const workspace *space) {
    if (!publish(space, &space->sample)) {
        ADD(session->lost_full, space->sample.weight + space->sample.hidden);
    }
    return_workspace(space);
}

// Returns the VM's object for the thread, or 0.
static uintptr_t hotspot_walk(workspace *space, const thread_clock *clock, ucontext_t *context, sonde_sample *sample) {
    bool may_fault = !blocks_faults(context);
    uintptr_t thread = may_fault && can(SONDE_CAN_JAVA_FRAMES) ? vm_thread() : 0;
    thread = is_java_thread(thread) ? thread : 0;
    int depth = (int)session->depth;
    if (sample->way == SONDE_ASGCT) {
        sample->outcome = asgct_walk(context, space->frames, depth, &sample->frame_count);
    } else {
        sample->frame_count = kernel_frames(clock->kernel_buffer, space->frames, depth);
        sample->outcome = may_fault ? walk_stack(space, thread, context, depth, sample) : SONDE_UNSAFE;
    }
    return thread;
}

typedef struct {
    workspace *space;
    thread_clock *clock;
    ucontext_t *context;
    bool again; // whether the stack should be asked of the VM
} interruption;

static void walk_and_identify(void *argument) {
    interruption *in = argument;
    sonde_sample *sample = &in->space->sample;
    uintptr_t thread = on_openj9 ? openj9_walk(in->space, in->context, sample, &in->again)
                                 : hotspot_walk(in->space, in->clock, in->context, sample);
    identify_caller(in->space, thread, in->clock->java_ids, sample);
}

// HotSpot leaves room under every Java frame. An alternate stack must have room for a second signal, which a read that
// faults brings, and which takes as much as the first.
static bool has_room(const ucontext_t *context) {
    enum { WALK_BYTES = 12 << 10 };
    uintptr_t low = (uintptr_t)context->uc_stack.ss_sp;
    uintptr_t here = (uintptr_t)__builtin_frame_address(0);
    return !on_openj9 && in_code_cache(interrupted_frame(context).pc) &&
           (context->uc_stack.ss_size == 0 || here - low > low + context->uc_stack.ss_size - here + WALK_BYTES);
}

// Native code may run on a fibre or a goroutine, and OpenJ9's compiled code on a Java stack with 8 KB to spare, so the
// walk moves to the workspace's stack. A thread with an alternate stack must then raise no second signal: that would
// overwrite the first, and Go would take the fault for its own.
static void walk_where_there_is_room(interruption *in) {
    if (has_room(in->context)) {
        walk_and_identify(in);
        return;
    }
    in->space->must_not_fault = in->context->uc_stack.ss_size != 0;
    if (in->space->must_not_fault) {
        heed_workspaces();
    }
    call_on_stack(in, walk_and_identify, in->space->stack + sizeof in->space->stack);
}

static void take_sample(tick due, int64_t time, int way, thread_clock *clock, ucontext_t *context) {
    workspace *space = borrow_workspace();
    if (space == NULL) {
        ADD(session->lost_busy, due.weight + due.hidden);
        return;
    }
    sonde_sample *sample = &space->sample;
    *sample = (sonde_sample){.time = time, .weight = due.weight, .hidden = due.hidden, .system_id = clock->owner};
    sample->way = way;
    interruption in = {space, clock, context, false};
    walk_where_there_is_room(&in);
    // The sooner the reader asks the VM for a stack that could not be walked, the nearer the answer is to the truth.
    bool urgent = !on_openj9 && (sample->outcome < 0 || sample->outcome > SONDE_TRUNCATED) &&
                  (sample->flags & SONDE_VIRTUAL) == 0;
    if (!in.again || !retake_later(space)) {
        publish_tick(space);
    }
    if (urgent) {
        sonde_wake(0);
    }
}

// Exported, so that another copy of Sonde knows it by its name. Called with 0, it says whether it can spare a signal.
// Copies ask, and take the signal, under a lock that they share in Java.
__attribute__((visibility("default"))) void sonde_on_signal(int signal, siginfo_t *info, void *context) {
    if (signal == 0) {
        info->si_code = LOAD(own_signal) != info->si_signo;
return;
    }
    int saved_errno = errno;
    ADD(handlers_in_flight, 1);
    thread_clock *clock = __atomic_load_n(&sampling, __ATOMIC_SEQ_CST) ? clock_of(info) : NULL;
    int64_t time = read_clock(CLOCK_MONOTONIC);
    tick due = clock != NULL ? clock_tick(clock, info, time) : (tick){0, 0};
    if (due.weight > 0) {
        for (int way = SONDE_WALKER; way <= SONDE_JVMTI; way <<= 1) {
            if ((session->ways & way) != 0) {
                take_sample(due, time, way, clock, context);
            }
        }
        clock_sampled(clock, read_clock(CLOCK_MONOTONIC) - time);
    }
    ADD(handlers_in_flight, -1);
    errno = saved_errno;
}

static bool is_available(int signal) {
    struct sigaction action = {.sa_handler = SIG_IGN};
    Dl_info symbol;
    siginfo_t request = {.si_signo = signal};
    if (sigaction(signal, NULL, &action) != 0 || action.sa_sigaction == NULL) {
        return action.sa_sigaction == NULL;
    }
    if (dladdr(action.sa_sigaction, &symbol) && symbol.dli_sname && strcmp(symbol.dli_sname, "sonde_on_signal") == 0) {
        action.sa_sigaction(0, &request, NULL);
    }
    return request.si_code != 0;
}

// Two users of one signal lose some of each other's, and other profilers take SIGPROF without asking. So Sonde takes
// a signal that nobody handles, or an idle copy's, and never leaves it unhandled: a late one would end the process.
static int claim_signal(void) {
    int signal = is_available(SIGSTKFLT) ? SIGSTKFLT : is_available(SIGPWR) ? SIGPWR : 0;
    for (int other = SIGRTMAX - 3; signal == 0 && other >= SIGRTMIN; other--) {
        signal = is_available(other) ? other : 0;
    }
    if (signal == 0) {
        return -EBUSY;
    }
    struct sigaction action = {.sa_sigaction = sonde_on_signal, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    // No other handler may interrupt a walk and never return to it, but the VM must see the faults of its reads.
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    if (sigaction(signal, &action, NULL) != 0) {
        return -errno;
    }
    STORE(own_signal, signal);
    return signal;
}

int64_t sonde_stop(int64_t unused) {
    __atomic_store_n(&sampling, false, __ATOMIC_SEQ_CST);
    while (__atomic_load_n(&handlers_in_flight, __ATOMIC_SEQ_CST) != 0) {
        sched_yield();
    }
    clocks_stop();
    STORE(own_signal, 0);
    return 0;
}

int64_t sonde_start(int64_t session_at) {
    sonde_stop(0);
    session = (sonde_session *)session_at;
    if (session->interval == 0) {
        return 0;
    }
    int signal = claim_signal();
    if (signal < 0) {
        return signal;
    }
    watch_births();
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
    space->sample = (sonde_sample){.way = SONDE_WALKER, .flags = SONDE_CHECK};
    if (on_openj9) {
        openj9_probe(space);
    } else if (peek32(vm_thread() + vm.thread_state) == vm.state_in_native) {
        ucontext_t context = {.uc_flags = 0};
        capture_context(&context);
        space->sample.allocated = allocated_by(vm_thread());
        walk_and_identify(&(interruption){space, &(thread_clock){.owner = 0}, &context, false});
    }
    bool written = publish(space, &space->sample);
    return_workspace(space);
    return written ? 0 : -EBUSY;
}
