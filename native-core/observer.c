// Wall time and lock waits. One of Sonde's threads looks at the others without disturbing them: a thread that is
// outside Java has noted its last frame, and its stack stands still. One that is running is only reported; its clock
// finds its stack.
#include "openj9.h"

enum { ATTEMPTS = 3, SKIPPED = -100, UNSTEADY = -101, VIRTUAL_NEW = 0, VIRTUAL_ENDED = 99 };
enum { VIRTUAL_BLOCKED = 13, VIRTUAL_UNBLOCKED = 14, THREAD_WORDS = 40, WAITER_THREAD = 24, WAITER_MONITOR = 32 };

static int observe_stack(workspace *space, uintptr_t carrier, uintptr_t virtual_thread, sonde_sample *sample) {
    uintptr_t thread = peek(carrier + vm.java_thread_address);
    if (!is_java_thread(thread) || (virtual_thread == 0 && mounted_thread(thread) != 0)) {
        return SKIPPED; // it has ended, or its time is a virtual thread's
    }
    uintptr_t status_at = heap_field(carrier, vm.java_thread_holder) + vm.holder_status;
    uintptr_t sp_at = thread + vm.thread_anchor + vm.anchor_sp;
    uintptr_t sp = peek(sp_at);
    sample->status = (int32_t)peek32(status_at);
    sample->system_id = (int32_t)peek32(peek(thread + vm.thread_system) + vm.system_id);
    if (is_in_java(thread)) {
        sample->flags |= SONDE_IN_JAVA;
        return SONDE_RUNNING;
    }
    sonde_sample walked = {.flags = 0};
    int outcome = sp == 0 ? SONDE_RUNNING : walk_stack(space, thread, NULL, (int)session->depth, &walked);
    bool steady = peek(sp_at) == sp && !is_in_java(thread) && (int32_t)peek32(status_at) == sample->status &&
                  mounted_thread(thread) == virtual_thread;
    bool own = outcome == SONDE_TRUNCATED ||
               (outcome == SONDE_WHOLE && ((walked.flags & SONDE_VIRTUAL) != 0) == (virtual_thread != 0));
    if (outcome == RING_FULL || (steady && own)) {
        sample->frame_count = walked.frame_count;
        sample->flags |= walked.flags;
        return outcome;
    }
    return SONDE_RUNNING;
}

static int observe_virtual(workspace *space, uintptr_t object, uint64_t epoch, sonde_sample *sample) {
    uint32_t state = peek32(object + vm.virtual_state);
    uintptr_t carrier = heap_field(object, vm.virtual_carrier);
    if (state == VIRTUAL_NEW || state == VIRTUAL_ENDED) {
        return SKIPPED;
    }
    if (carrier != 0) {
        return observe_stack(space, carrier, object, sample);
    }
    sample->flags |= SONDE_UNMOUNTED;
    sample->status = (int32_t)state;
    int outcome = walk_frozen(space, object, epoch, (int)session->depth, sample);
    return peek32(object + vm.virtual_state) == state && heap_field(object, vm.virtual_carrier) == 0 ? outcome
                                                                                                     : UNSTEADY;
}

// A virtual thread that waits for a monitor without a carrier has a field, known only to the VM, for its entry in the
// monitor's queue. That entry refers back to the thread.
static uintptr_t monitor_of_unmounted(uintptr_t object) {
    static int known_word;
    int known = LOAD(known_word);
    for (int word = known; word < (known != 0 ? known + 1 : THREAD_WORDS); word++) {
        uintptr_t waiter = peek(object + word * sizeof waiter);
        if (waiter != 0 && waiter % sizeof waiter == 0 && heap_handle(waiter + WAITER_THREAD) == object) {
            STORE(known_word, word);
            return peek(waiter + WAITER_MONITOR);
        }
    }
    return 0;
}

static bool is_queued(uintptr_t virtual_thread) {
    return peek32(virtual_thread + vm.virtual_state) - VIRTUAL_BLOCKED <= VIRTUAL_UNBLOCKED - VIRTUAL_BLOCKED;
}

// What the thread is waiting for: the lock that Java saw it wait for, else a monitor's object, else 0.
static uintptr_t awaited(uintptr_t object, uintptr_t lock, bool is_virtual) {
    if (lock != 0) {
        return heap_field(object, vm.java_thread_blocker) == lock ? lock : 0;
    }
    uintptr_t carrier = is_virtual ? heap_field(object, vm.virtual_carrier) : object;
    uintptr_t monitor = carrier != 0        ? peek(peek(carrier + vm.java_thread_address) + vm.thread_monitor)
                        : is_queued(object) ? monitor_of_unmounted(object)
                                            : 0;
    return heap_handle(monitor + vm.monitor_object);
}

static int observe_thread(workspace *space, uintptr_t object, uint64_t epoch, sonde_sample *sample) {
    return (sample->flags & SONDE_VIRTUAL) != 0 ? observe_virtual(space, object, epoch, sample)
                                                : observe_stack(space, object, 0, sample);
}

static int observe_wait(workspace *space, uintptr_t object, uintptr_t lock, uint64_t epoch, sonde_sample *sample) {
    bool is_virtual = (sample->flags & SONDE_VIRTUAL) != 0;
    uintptr_t before = awaited(object, lock, is_virtual);
    bool waits = before != 0 || (is_virtual && lock == 0 && is_queued(object));
    sample->outcome = waits ? observe_thread(space, object, epoch, sample) : SKIPPED;
    if (sample->outcome < 0 || sample->outcome == SONDE_RUNNING || awaited(object, lock, is_virtual) != before) {
        return SKIPPED;
    }
    put_type_of(space, sample, before);
    return sample->outcome;
}

sonde_sample observation_for(const sonde_observation *request) {
    int flags = (request->blockers != 0 ? SONDE_LOCK : SONDE_WALL) | (request->are_virtual ? SONDE_VIRTUAL : 0) |
                (request->is_check ? SONDE_CHECK : 0);
    return (sonde_sample){.time = read_clock(CLOCK_MONOTONIC), .weight = request->weight, .flags = flags};
}

void publish_observation(const workspace *space, const sonde_sample *sample) {
    int64_t *lost = (sample->flags & SONDE_LOCK) != 0 ? &session->lost_lock : &session->lost_wall;
    if (!publish(space, sample)) {
        ADD(*lost, sample->weight);
    }
}

// Returns false if a collection got in the way.
static bool observe(workspace *space, const sonde_observation *request, uint32_t index) {
    uint64_t epoch = heap_epoch();
    uintptr_t subjects = heap_field(heap_handle(vm_thread() + vm.thread_object), vm.java_thread_blocker);
    uintptr_t object = epoch == 0 ? 0 : heap_element(subjects, index);
    bool locks = request->blockers != 0;
    sonde_sample sample = {.outcome = UNSTEADY};
    for (int i = 0; i < ATTEMPTS && sample.outcome == UNSTEADY && object != 0; i++) {
        sample = observation_for(request);
        sample.outcome =
            locks ? observe_wait(space, object, heap_element(subjects, index + request->blockers), epoch, &sample)
                  : observe_thread(space, object, epoch, &sample);
    }
    if (sample.outcome == SKIPPED || !identify(space, object, epoch, &sample)) {
        return epoch != 0 && heap_epoch() == epoch;
    }
    if (sample.outcome == UNSTEADY) {
        sample.outcome = SONDE_SWITCHING;
        sample.frame_count = 0;
    }
    publish_observation(space, &sample);
    return true;
}

// One thread observes wall time, one lock waits, and one makes the checks.
int64_t sonde_observe(int64_t observation) {
    static workspace spaces[3];
    const sonde_observation *request = (const sonde_observation *)observation;
    workspace *space = &spaces[request->is_check ? 2 : request->blockers != 0];
    if (on_openj9) {
        return observe_cooperatively(space, request);
    }
    int64_t next = request->from;
    if (!can(SONDE_CAN_THREAD_STATES)) {
        return request->to;
    }
    while (next < request->to && observe(space, request, (uint32_t)next)) {
        next++;
    }
    return next;
}
