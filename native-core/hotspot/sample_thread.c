// A thread that is outside Java has noted its last frame, and its stack stands still, so it is walked without being
// disturbed. One that is running is only reported, and then asked for its stack.
#include "hotspot/sample_thread.h"

#include "hotspot/frozen.h"
#include "hotspot/names.h"
#include "hotspot/owners.h"
#include "hotspot/threads.h"
#include "hotspot/walker.h"
#include "jvm/identity.h"
#include "ring.h"

enum { ATTEMPTS = 3, SKIPPED = -100, UNSTEADY = -101 };
// In an entry among the classes of locks.
enum { RECORDS_OWNER = 1 };
// JVMTI's bits, as in a Thread's threadStatus.
enum { RUNNABLE = 0x4, BLOCKED_ON_MONITOR = 0x400 };
// Of VirtualThread.state.
enum { VIRTUAL_NEW = 0, VIRTUAL_RUNNING = 2, VIRTUAL_BLOCKED = 13, VIRTUAL_UNBLOCKED = 14, VIRTUAL_ENDED = 99 };

uintptr_t object_of(const candidate *chosen) {
    if (chosen->thread != 0) {
        return is_java_thread(chosen->thread) ? thread_object(chosen->thread) : 0;
    }
    return heap_element(heap_field(thread_object(vm_thread()), vm.java_thread_blocker), chosen->subject);
}

static uintptr_t last_java_sp(uintptr_t thread) {
    return peek(thread + vm.thread_anchor + vm.anchor_sp);
}

static int32_t status_of(uintptr_t platform_thread) {
    return (int32_t)peek32(heap_field(platform_thread, vm.java_thread_holder) + vm.holder_status);
}

// ---- Stacks ----

// Where a JavaThread keeps the id of the virtual thread on it, which can be read during a collection. From JDK 24 the
// VM describes such a field. Before that, Flight Recorder has one, even while it is off, which is found by its value.
static int64_t found_owner_id = -1;

static void find_owner_id(uintptr_t thread, uintptr_t mounted) {
    enum { THREAD_BYTES = 1280 };
    uint64_t id = vm.thread_owner_id < 0 ? peek(mounted + vm.java_thread_id) : 0;
    int64_t known = LOAD(found_owner_id);
    if (id == 0 || (known >= 0 && peek(thread + known) == id)) {
        return;
    }
    int matches = 0;
    for (int64_t offset = 0; offset < THREAD_BYTES; offset += WORD) {
        if (peek(thread + offset) == id) {
            matches++;
            known = offset;
        }
    }
    if (matches == 1 && mounted_thread(thread) == mounted) {
        STORE(found_owner_id, known);
    }
}

static int64_t owner_id(uintptr_t thread) {
    int64_t offset = vm.thread_owner_id >= 0 ? vm.thread_owner_id : LOAD(found_owner_id);
    return offset < 0 ? 0 : (int64_t)peek(thread + offset);
}

static void note_carrier(observer *o, uintptr_t thread) {
    for (int i = 0; i < o->carrier_count; i++) {
        if (o->carriers[i] == thread || !is_java_thread(o->carriers[i])) {
            o->carriers[i] = thread;
            return;
        }
    }
    if (o->carrier_count < MAX_CARRIERS) {
        o->carriers[o->carrier_count] = thread;
        o->carrier_count++;
    }
}

static int observe_stack(observer *o, uintptr_t carrier, uintptr_t virtual_thread, sonde_sample *sample) {
    uintptr_t thread = peek(carrier + vm.java_thread_address);
    if (!is_java_thread(thread)) {
        return SKIPPED;
    }
    if (mounted_thread(thread) != 0) {
        note_carrier(o, thread);
        find_owner_id(thread, mounted_thread(thread));
        if (virtual_thread == 0) {
            return SKIPPED; // its time is the virtual thread's
        }
    }
    uintptr_t sp = last_java_sp(thread);
    sample->status = status_of(carrier);
    sample->system_id = system_id_of(thread);
    if (is_in_java(thread)) {
        sample->flags |= SONDE_IN_JAVA;
        return SONDE_RUNNING;
    }
    if (sp == 0) {
        // The VM's own threads have no Java frames. Any other has just left Java.
        return last_java_sp(thread) == 0 && !is_in_java(thread) ? SKIPPED : UNSTEADY;
    }
    bool is_held = (sample->status & RUNNABLE) != 0 && peek32(thread + vm.thread_state) == vm.state_blocked;
    sonde_sample walked = {.flags = 0};
    // A thread leaves Java by a releasing store of its state, after its frames and anchor. It comes back through a
    // fence, or the VM's system-wide barrier, before it touches them.
    READ_BARRIER();
    int outcome = walk_stack(o->space, thread, NULL, (int)session->depth, &walked);
    READ_BARRIER();
    bool steady = last_java_sp(thread) == sp && !is_in_java(thread) && status_of(carrier) == sample->status &&
                  mounted_thread(thread) == virtual_thread;
    bool own = outcome == SONDE_TRUNCATED ||
               (outcome == SONDE_WHOLE && ((walked.flags & SONDE_VIRTUAL) != 0) == (virtual_thread != 0));
    if (outcome != RING_FULL && !(steady && own)) {
        return SONDE_RUNNING;
    }
    sample->frame_count = walked.frame_count;
    sample->flags |= walked.flags | (is_held ? SONDE_STOPPED : 0);
    return outcome;
}

static int observe_virtual(observer *o, uintptr_t object, uint64_t epoch, sonde_sample *sample) {
    uint32_t state = peek32(object + vm.virtual_state);
    uintptr_t carrier = heap_field(object, vm.virtual_carrier);
    if (state == VIRTUAL_NEW || state == VIRTUAL_ENDED) {
        return SKIPPED;
    }
    if (carrier != 0) {
        return observe_stack(o, carrier, object, sample);
    }
    sample->flags |= SONDE_UNMOUNTED;
    sample->status = (int32_t)state;
    // The state is volatile, and changes after a freeze and before a thaw. walk_frozen ends with a barrier.
    READ_BARRIER();
    int outcome = walk_frozen(o->space, object, epoch, (int)session->depth, sample);
    bool steady = state != VIRTUAL_RUNNING && peek32(object + vm.virtual_state) == state &&
                  heap_field(object, vm.virtual_carrier) == 0;
    return steady ? outcome : UNSTEADY;
}

static int observe_thread(observer *o, uintptr_t object, uint64_t epoch, sonde_sample *sample) {
    if (is_virtual_thread(object)) {
        return observe_virtual(o, object, epoch, sample);
    }
    return observe_stack(o, object, 0, sample);
}

// ---- Locks ----

// A virtual thread that waits for a monitor without a carrier has a field, known only to the VM, for its entry in the
// monitor's queue. That entry refers back to the thread, and then to the monitor.
static uintptr_t monitor_of_unmounted(uintptr_t object) {
    enum { THREAD_WORDS = 40, WAITER_THREAD = 24, WAITER_MONITOR = 32 };
    static int known_word;
    int known = LOAD(known_word);
    for (int word = known; word < (known != 0 ? known + 1 : THREAD_WORDS); word++) {
        uintptr_t waiter = peek(object + (uintptr_t)word * WORD);
        if (waiter != 0 && waiter % WORD == 0 && heap_handle(waiter + WAITER_THREAD) == object) {
            STORE(known_word, word);
            return peek(waiter + WAITER_MONITOR);
        }
    }
    return 0;
}

static bool is_queued_at_monitor(uintptr_t object) {
    uint32_t state = is_virtual_thread(object) ? peek32(object + vm.virtual_state) : VIRTUAL_NEW;
    return state == VIRTUAL_BLOCKED || state == VIRTUAL_UNBLOCKED;
}

// Its entry among the classes of locks, or 0.
static uintptr_t lock_class_of(const observer *o, uintptr_t blocker) {
    uintptr_t klass = class_of(blocker);
    const uintptr_t *classes = (const uintptr_t *)o->request.lock_classes;
    for (int i = 0; klass != 0 && i < SONDE_MAX_LOCK_CLASSES && classes[i] != 0; i++) {
        if ((classes[i] & ~(uintptr_t)RECORDS_OWNER) == klass) {
            return classes[i];
        }
    }
    return 0;
}

static uintptr_t awaited_lock(const observer *o, uintptr_t object) {
    uintptr_t blocker = heap_field(object, vm.java_thread_blocker);
    return lock_class_of(o, blocker) != 0 ? blocker : 0;
}

// The ObjectMonitor, or 0.
static uintptr_t pending_monitor(uintptr_t object) {
    uintptr_t carrier = is_virtual_thread(object) ? heap_field(object, vm.virtual_carrier) : object;
    if (carrier != 0 && (status_of(carrier) & BLOCKED_ON_MONITOR) != 0) {
        return peek(peek(carrier + vm.java_thread_address) + vm.thread_monitor);
    }
    return carrier == 0 && is_queued_at_monitor(object) ? monitor_of_unmounted(object) : 0;
}

static uintptr_t awaited_monitor(uintptr_t object) {
    uintptr_t monitor = pending_monitor(object);
    return monitor == 0 ? 0 : heap_handle(monitor + vm.monitor_object);
}

// The lock or the monitor's object, or 0.
static uintptr_t awaited(const observer *o, uintptr_t object) {
    uintptr_t lock = awaited_lock(o, object);
    return lock != 0 ? lock : awaited_monitor(object);
}

bool seems_to_wait(const observer *o, uintptr_t object) {
    return object != 0 && (awaited(o, object) != 0 || is_queued_at_monitor(object));
}

static int observe_wait(observer *o, uintptr_t object, uint64_t epoch, sonde_sample *sample) {
    uintptr_t before = awaited(o, object);
    if (before == 0 && !is_queued_at_monitor(object)) {
        return SKIPPED;
    }
    READ_BARRIER();
    sample->outcome = observe_thread(o, object, epoch, sample);
    READ_BARRIER();
    if (sample->outcome < 0 || sample->outcome == SONDE_RUNNING || awaited(o, object) != before) {
        return SKIPPED;
    }
    put_type(o->space, sample, name_of_class(class_of(before)));
    return sample->outcome;
}

// ---- Owners ----

static uintptr_t owner_of(observer *o, uintptr_t lock, bool is_monitor) {
    if (is_monitor) {
        return owner_of_monitor(o, lock, pending_monitor);
    }
    return (lock_class_of(o, lock) & RECORDS_OWNER) != 0 ? owner_of_synchronizer(lock) : 0;
}

// Returns its id, or 0 if it has let go meanwhile, since its stack is then no witness.
static uint64_t observe_owner(observer *o, uintptr_t lock, bool is_monitor, uint64_t epoch) {
    uintptr_t owner = owner_of(o, lock, is_monitor);
    if (owner == 0 || (o->request.source & SONDE_CHECK) != 0) {
        return owner == 0 ? 0 : peek(owner + vm.java_thread_id);
    }
    uintptr_t mark = is_monitor ? peek(lock + vm.monitor_owner) : 0;
    sonde_sample sample = {.outcome = UNSTEADY};
    for (int i = 0; i < ATTEMPTS && sample.outcome == UNSTEADY; i++) {
        sample = begin_observation(o, 0, SONDE_OWNER | (is_virtual_thread(owner) ? SONDE_VIRTUAL : 0));
        sample.outcome = observe_thread(o, owner, epoch, &sample);
    }
    READ_BARRIER();
    bool owns_still = is_monitor ? peek(lock + vm.monitor_owner) == mark : owner_of(o, lock, false) == owner;
    bool is_known = sample.outcome > 0 && owns_still && identify(o->space, owner, epoch, &sample);
    return is_known && publish_observation(o, &sample) ? (uint64_t)sample.thread_id : 0;
}

// The id of the thread that this one waits for, which each tick observes once; or 0.
static uint64_t observe_owner_for(observer *o, uintptr_t waiter, uint64_t epoch) {
    uintptr_t parked_on = awaited_lock(o, waiter);
    uintptr_t lock = parked_on != 0 ? parked_on : pending_monitor(waiter);
    for (int i = 0; i < o->owner_count; i++) {
        if (o->owners[i].lock == lock) {
            return o->owners[i].thread_id;
        }
    }
    uint64_t id = lock == 0 ? 0 : observe_owner(o, lock, parked_on == 0, epoch);
    if (o->owner_count < (int)(sizeof o->owners / sizeof *o->owners)) {
        o->owners[o->owner_count] = (known_owner){lock, id};
        o->owner_count++;
    }
    return id;
}

// ---- Pauses ----

// What could not be read of a platform thread in the pause: its status, its lock, and for a carrier the id of the
// virtual thread, which stands in "allocated".
static int complete_after_pause(observer *o, uintptr_t thread, uintptr_t object, sonde_sample *sample) {
    uintptr_t mounted = mounted_thread(thread);
    uintptr_t lock = observes_locks(o) ? awaited(o, object) : 0;
    sample->system_id = system_id_of(thread);
    sample->status = status_of(object);
    sample->allocated = mounted == 0 ? 0 : (int64_t)peek(mounted + vm.java_thread_id);
    sample->outcome = SONDE_WHOLE;
    if (mounted != 0) {
        find_owner_id(thread, mounted);
    }
    if (lock != 0) {
        put_type(o->space, sample, name_of_class(class_of(lock)));
    }
    return sample->outcome;
}

// java.util.concurrent's locks park within three calls of a method whose name begins so.
static bool may_be_parked_on_lock(const workspace *space, int count) {
    enum { REACH = 6 };
    for (int i = 1; i < count && i < REACH; i++) {
        uintptr_t method = space->frames[i].method_id;
        if (method_is_named(method, "acquire") || method_is_named(method, "acquireRead") ||
            method_is_named(method, "acquireWrite")) {
            return true;
        }
    }
    return false;
}

// Stacks and names are not on the heap, and no frame moves until the pause is over.
bool observe_in_pause(observer *o, uintptr_t thread) {
    uintptr_t sp = is_java_thread(thread) ? last_java_sp(thread) : 0;
    if (sp == 0) {
        return false;
    }
    bool at_monitor = can(SONDE_CAN_MONITORS) && peek(thread + vm.thread_monitor) != 0;
    bool in_native = peek32(thread + vm.thread_state) == vm.state_in_native;
    sonde_sample sample = begin_observation(o, 0, SONDE_IN_PAUSE | (in_native ? 0 : SONDE_STOPPED));
    sample.system_id = system_id_of(thread);
    sample.status = at_monitor ? BLOCKED_ON_MONITOR : RUNNABLE;
    READ_BARRIER();
    sample.outcome = walk_stack(o->space, thread, NULL, (int)session->depth, &sample);
    READ_BARRIER();
    if (last_java_sp(thread) != sp || heap_epoch() != 0 || sample.outcome == RING_FULL) {
        return false;
    }
    if ((sample.flags & SONDE_VIRTUAL) != 0) {
        note_carrier(o, thread);
        sample.thread_id = owner_id(thread);
    }
    bool is_wanted = !observes_locks(o) || at_monitor || may_be_parked_on_lock(o->space, sample.frame_count);
    return is_wanted && publish_sample(o->space, &sample);
}

// ---- One candidate ----

static int attempt(observer *o, const candidate *chosen, uintptr_t object, uint64_t epoch, sonde_sample *sample) {
    *sample = begin_observation(o, chosen->weight, chosen->flags | (is_virtual_thread(object) ? SONDE_VIRTUAL : 0));
    if (chosen->thread != 0 && (chosen->flags & SONDE_AFTER_PAUSE) != 0) {
        return complete_after_pause(o, chosen->thread, object, sample);
    }
    return observes_locks(o) ? observe_wait(o, object, epoch, sample) : observe_thread(o, object, epoch, sample);
}

void note_observed(observer *o, uint64_t id) {
    if (o->observed_count < (int)(sizeof o->observed_ids / sizeof *o->observed_ids)) {
        o->observed_ids[o->observed_count] = id;
        o->observed_count++;
    }
}

static bool is_observed_already(const observer *o, uintptr_t object) {
    uint64_t id = o->observed_count == 0 ? 0 : peek(object + vm.java_thread_id);
    for (int i = 0; i < o->observed_count; i++) {
        if (o->observed_ids[i] == id) {
            return true;
        }
    }
    return false;
}

bool observe(observer *o, const candidate *chosen) {
    uint64_t epoch = heap_epoch();
    uintptr_t object = epoch == 0 ? 0 : object_of(chosen);
    sonde_sample sample = {.flags = 0};
    int outcome = object == 0 || is_observed_already(o, object) ? SKIPPED : UNSTEADY;
    // This comes first, since both walks use one workspace.
    uint64_t owner = outcome != SKIPPED && observes_locks(o) ? observe_owner_for(o, object, epoch) : 0;
    for (int i = 0; i < ATTEMPTS && outcome == UNSTEADY; i++) {
        outcome = attempt(o, chosen, object, epoch, &sample);
    }
    if (outcome == SKIPPED || !identify(o->space, object, epoch, &sample)) {
        return epoch != 0 && heap_epoch() == epoch;
    }
    // The virtual threads that Java chooses may include this one.
    if ((chosen->flags & SONDE_TASK_THREAD) != 0 && (sample.flags & SONDE_VIRTUAL) != 0) {
        note_observed(o, sample.thread_id);
    }
    sample.object = owner;
    sample.outcome = outcome;
    if (outcome == UNSTEADY) {
        sample.outcome = (sample.flags & SONDE_UNMOUNTED) != 0 ? SONDE_SWITCHING : SONDE_RUNNING;
        sample.frame_count = 0;
    }
    publish_observation(o, &sample);
    return true;
}
