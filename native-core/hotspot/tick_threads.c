// Which threads a tick observes, and how it gets through a pause. Platform threads come from the VM's own list, which
// costs the same however long it is, and can be read while the heap cannot.
#include "hotspot/tick_threads.h"

#include "hotspot/sample_thread.h"
#include "hotspot/threads.h"
#include "jvm/identity.h"
#include "jvm/jni.h"
#include "os/clocks.h"

// A list this short is observed whole. About twenty of its threads are the VM's and Sonde's.
enum { SHORT_LIST = 64 };

// ---- Choosing ----

// Returns false if a collection got in the way.
static bool resolve_subjects(observer *o) {
    uint64_t epoch = heap_epoch();
    o->task_count = 0;
    o->ignored_count = 0;
    for (int32_t i = 0; epoch != 0 && i < o->request.ignored_end; i++) {
        uintptr_t object = object_of(&(candidate){.subject = i});
        uintptr_t thread = is_virtual_thread(object) ? 0 : peek(object + vm.java_thread_address);
        if (i < o->request.task_end && (thread != 0 || is_virtual_thread(object))) {
            o->candidates[o->task_count] = (candidate){thread, i, SONDE_TASK_THREAD, SONDE_ONE_THREAD};
            o->task_count++;
        } else if (i >= o->request.task_end && o->ignored_count < MAX_OBSERVED) {
            o->ignored[o->ignored_count] = thread;
            o->ignored_count++;
        }
    }
    return epoch != 0 && heap_epoch() == epoch;
}

// Waiting out a collection would miss its tick, so what was resolved before serves if it can.
void hotspot_prepare_tick(observer *o) {
    if (heap_epoch() == 0 && o->time != 0 && o->resolved_task_end == o->request.task_end) {
        return;
    }
    while (can(SONDE_CAN_THREAD_STATES) && !resolve_subjects(o)) {
        wait_for_vm();
    }
    o->resolved_task_end = o->request.task_end;
}

static bool is_among(const candidate *candidates, int count, uintptr_t thread) {
    for (int i = 0; i < count; i++) {
        if (candidates[i].thread == thread) {
            return true;
        }
    }
    return false;
}

static bool is_ignored(const observer *o, uintptr_t thread) {
    for (int i = 0; i < o->ignored_count; i++) {
        if (o->ignored[i] == thread) {
            return true;
        }
    }
    return is_among(o->candidates, o->task_count, thread) || is_exempt(system_id_of(thread));
}

// Evenly spaced from a random start, so that each has the same chance. Returns how many there are.
static int choose_platform_threads(observer *o, candidate *chosen) {
    thread_list list = list_threads();
    int64_t wanted = observes_locks(o) ? MAX_GLANCED : MAX_OBSERVED;
    int64_t length = (int64_t)list.length * SONDE_ONE_THREAD;
    int64_t stride =
        list.length <= SHORT_LIST ? SONDE_ONE_THREAD : max(SONDE_ONE_THREAD, (length + wanted - 1) / wanted);
    int count = 0;
    for (int64_t at = random_below(&o->random, stride); at < length; at += stride) {
        uintptr_t thread = listed_thread(list, at / SONDE_ONE_THREAD);
        if (thread != 0 && !is_ignored(o, thread)) {
            chosen[count] = (candidate){thread, 0, 0, stride};
            count++;
        }
    }
    return count;
}

static int list_virtual_threads(const observer *o, candidate *chosen, int flags) {
    int count = 0;
    for (int64_t i = o->request.platform_end; i < o->request.virtual_end && count < MAX_GLANCED; i++) {
        chosen[count] = (candidate){0, (int32_t)i, flags, o->request.virtual_weight};
        count++;
    }
    return count;
}

// Of the threads that wait for a lock, keeps a few that stand for them all. Returns how many, or during a collection
// leaves them all.
static int keep_some_waiting(observer *o, candidate *chosen, int count) {
    bool waits[MAX_GLANCED] = {false};
    int64_t waiting = 0;
    uint64_t epoch = heap_epoch();
    for (int i = 0; epoch != 0 && i < count; i++) {
        waits[i] = seems_to_wait(o, object_of(&chosen[i]));
        waiting += waits[i];
    }
    if (epoch == 0 || heap_epoch() != epoch) {
        return count;
    }
    int64_t stride = max(SONDE_ONE_THREAD, waiting * SONDE_ONE_THREAD / MAX_OBSERVED);
    int64_t ahead = random_below(&o->random, stride);
    int kept = 0;
    for (int i = 0; i < count; i++) {
        ahead -= waits[i] ? SONDE_ONE_THREAD : 0;
        if (ahead < 0) {
            ahead += stride;
            chosen[kept] = chosen[i];
            chosen[kept].weight = chosen[i].weight * stride / SONDE_ONE_THREAD;
            kept++;
        }
    }
    return kept;
}

// ---- Observing ----

// Returns how many were done before a collection got in the way.
static int observe_until_pause(observer *o, const candidate *chosen, int count) {
    int done = 0;
    while (done < count && observe(o, &chosen[done])) {
        done++;
    }
    return done;
}

static void observe_despite_pauses(observer *o, candidate *chosen, int count) {
    int done = observe_until_pause(o, chosen, count);
    while (done < count && can(SONDE_CAN_THREAD_STATES)) {
        wait_for_vm();
        o->is_late = o->is_late || o->pause == 0;
        done += observe_until_pause(o, chosen + done, count - done);
    }
}

static void observe_virtual_threads(observer *o, int flags) {
    candidate *chosen = o->candidates + o->task_count;
    int count = list_virtual_threads(o, chosen, flags);
    observe_despite_pauses(o, chosen, observes_locks(o) ? keep_some_waiting(o, chosen, count) : count);
}

// The way through Java takes time, in which threads move on. So if Java chose all virtual threads at the last tick,
// they are observed at once, and its next choice only adds the new ones.
static void observe_known_virtual_threads(observer *o) {
    candidate *known = o->candidates + o->task_count;
    int count =
        observes_locks(o) || o->request.virtual_weight != SONDE_ONE_THREAD ? 0 : list_virtual_threads(o, known, 0);
    for (int i = 0; i < count && i < MAX_OBSERVED; i++) {
        uint64_t epoch = heap_epoch();
        uint64_t id = peek(object_of(&known[i]) + vm.java_thread_id);
        if (epoch == 0 || heap_epoch() != epoch || !observe(o, &known[i])) {
            return;
        }
        note_observed(o, id);
    }
}

// Whether the virtual threads that Java chose at the last tick may stand for those of now. If one has ended, others
// have probably begun.
static bool virtual_threads_are_current(const observer *o) {
    enum { VIRTUAL_ENDED = 99 };
    for (int64_t i = o->request.platform_end; i < o->request.virtual_end; i++) {
        if (peek32(object_of(&(candidate){.subject = (int32_t)i}) + vm.virtual_state) == VIRTUAL_ENDED) {
            return false;
        }
    }
    return true;
}

// The threads move on as soon as the pause ends, so their frames are walked now, and only who they are is read then.
// That goes for every carrier too, whose frames serve if its virtual thread is among those that are observed.
static void observe_through_pause(observer *o, candidate *chosen, int count) {
    o->pause = SONDE_COLLECTION;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        candidate next = chosen[i];
        bool walked = next.thread != 0 && observe_in_pause(o, next.thread);
        if (walked || next.thread == 0) {
            next.flags |= SONDE_AFTER_PAUSE;
        }
        if (walked || next.thread == 0 || heap_epoch() != 0) {
            chosen[kept] = next;
            kept++;
        }
    }
    for (int i = 0; i < o->carrier_count && kept < count + MAX_OBSERVED && !observes_locks(o); i++) {
        if (!is_among(chosen, kept, o->carriers[i]) && observe_in_pause(o, o->carriers[i]) && vm.thread_owner_id < 0) {
            chosen[kept] = (candidate){o->carriers[i], 0, SONDE_AFTER_PAUSE, 0};
            kept++;
        }
    }
    wait_for_vm();
    observe_despite_pauses(o, chosen, kept);
}

bool hotspot_begin_tick(observer *o) {
    o->observed_count = 0;
    o->owner_count = 0;
    candidate *platform = o->candidates + o->task_count;
    int chosen = choose_platform_threads(o, platform);
    int count = o->task_count + (observes_locks(o) ? keep_some_waiting(o, platform, chosen) : chosen);
    int done = observe_until_pause(o, o->candidates, count);
    if (done == count) {
        observe_known_virtual_threads(o);
    }
    if ((done == count && heap_epoch() != 0) || !can(SONDE_CAN_THREAD_STATES)) {
        return false;
    }
    observe_through_pause(o, o->candidates + done, count - done);
    if (!virtual_threads_are_current(o)) {
        return false;
    }
    observe_virtual_threads(o, SONDE_AFTER_PAUSE);
    return true;
}

void hotspot_complete_tick(observer *o) {
    observe_virtual_threads(o, o->pause != 0 && !o->is_late ? SONDE_AFTER_PAUSE : 0);
}

static bool lists_itself(void) {
    thread_list list = list_threads();
    uint32_t found = 0;
    uint32_t valid = 0;
    for (uint32_t i = 0; i < list.length; i++) {
        found += listed_thread(list, i) == vm_thread();
        valid += listed_thread(list, i) != 0;
    }
    return found == 1 && valid > list.length / 2;
}

void hotspot_check_observer(observer *o) {
    if (lists_itself()) {
        hotspot_prepare_tick(o);
        observe_despite_pauses(o, o->candidates, o->task_count);
    }
}
