// Allocation samples, from JVMTI's event. It comes on the allocating thread, outside any signal handler.
#include "jvm/heap.h"
#include "malloc/blocks.h"
#include "os/clocks.h"
#include "ring.h"
#include "vm.h"

enum { ATTEMPTS = 3, THREAD_SLOTS = 1 << 16, EXACT = 1 };

typedef enum { PUBLISHED, NO_ROOM_LEFT, DISTURBED, ENDED } result;

static jvmtiEnv *tool;
static int64_t interval; // 0 while off
static bool tracking;
static int callbacks_in_flight;
static uint16_t generation; // changes when threads must be primed again

// By the low bits of a thread's id.
static struct {
    uint16_t times_sampled;
    uint16_t primed_generation;
} threads[THREAD_SLOTS];

// sonde_allocations waits for it. On HotSpot it calls nothing that could wait; on OpenJ9 it may wait out a pause.
static result record(const sonde_sample *begun, const char *type, bool is_last_attempt) {
    workspace *space = borrow_workspace();
    if (space == NULL) {
        return NO_ROOM_LEFT;
    }
    uint64_t epoch = heap_epoch();
    space->sample = *begun;
    running_vm->sample_caller(space);
    put_type(space, &space->sample, (text){(uintptr_t)type, strlen(type)});
    result outcome = DISTURBED;
    if (is_last_attempt || !can(SONDE_CAN_THREAD_NAMES) || (epoch != 0 && heap_epoch() == epoch)) {
        outcome = publish_sample(space, &space->sample) ? PUBLISHED : NO_ROOM_LEFT;
    }
    return_workspace(space);
    return outcome;
}

static result record_unless_ended(const sonde_sample *begun, const char *type, bool is_last_attempt) {
    ADD(callbacks_in_flight, 1);
    result outcome = __atomic_load_n(&interval, __ATOMIC_SEQ_CST) == 0 ? ENDED : record(begun, type, is_last_attempt);
    ADD(callbacks_in_flight, -1);
    return outcome;
}

// An exact count must lose nothing, so the thread waits for the reader. The reader may need a lock that the thread
// holds, though: once it has stood still for a second, nobody waits again until it has moved.
static bool wait_for_reader(int64_t *since, uint64_t *last_tail) {
    static uint64_t stuck_at = UINT64_MAX;
    ADD(callbacks_in_flight, 1);
    bool is_exact = __atomic_load_n(&interval, __ATOMIC_SEQ_CST) == EXACT;
    uint64_t tail = is_exact ? LOAD(session->tail) : 0;
    ADD(callbacks_in_flight, -1);
    if (!is_exact || tail == LOAD(stuck_at)) {
        return false;
    }
    if (*since == 0 || tail != *last_tail) {
        *since = now();
        *last_tail = tail;
    } else if (now() - *since > SECOND) {
        STORE(stuck_at, tail);
    }
    sonde_wake(0);
    nanosleep(&(struct timespec){.tv_nsec = 200 * (long)MICROSECOND}, NULL);
    return true;
}

static void count_as_lost(int64_t bytes) {
    ADD(callbacks_in_flight, 1);
    if (__atomic_load_n(&interval, __ATOMIC_SEQ_CST) != 0) {
        ADD(session->lost_bytes, bytes);
    }
    ADD(callbacks_in_flight, -1);
}

static bool publish_allocation(const sonde_sample *begun, const char *type) {
    int64_t waiting_since = 0;
    uint64_t tail = 0;
    int attempt = 1;
    result outcome = record_unless_ended(begun, type, false);
    while (outcome == DISTURBED || (outcome == NO_ROOM_LEFT && wait_for_reader(&waiting_since, &tail))) {
        attempt += outcome == DISTURBED;
        // This thread runs on during a pause, which moves what it reads.
        wait_for_vm();
        outcome = record_unless_ended(begun, type, attempt >= ATTEMPTS);
    }
    if (outcome == NO_ROOM_LEFT) {
        count_as_lost(max(begun->weight, begun->interval));
    }
    return outcome == PUBLISHED;
}

static void JNICALL on_allocation(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jobject object, jclass type,
                                  jlong size) {
    pid_t self = current_tid();
    char *name = NULL;
    if (is_exempt(self) || (*jvmti)->GetClassSignature(jvmti, type, &name, NULL) != JVMTI_ERROR_NONE) {
        return;
    }
    threads[self % THREAD_SLOTS].times_sampled++;
    jweak weak = LOAD(tracking) ? (*env)->NewWeakGlobalRef(env, object) : NULL;
    if (weak == NULL && LOAD(tracking)) {
        (*env)->ExceptionClear(env); // the program must not hear that there was no memory for it
    }
    int64_t first = running_vm->first_allocation(size);
    sonde_sample begun = {.time = now(),
                          .weight = size,
                          .interval = LOAD(interval),
                          .hidden = first,
                          .object = (uint64_t)weak,
                          .system_id = self,
                          .engine = SONDE_WALKER,
                          .flags = SONDE_ALLOCATION | (first != 0 ? SONDE_FIRST_SAMPLED : 0)};
    if ((begun.interval == 0 || !publish_allocation(&begun, name)) && weak != NULL) {
        (*env)->DeleteWeakGlobalRef(env, weak);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
}

static const jvmtiCapabilities SAMPLING = {.can_generate_sampled_object_alloc_events = 1};

// Only one environment at a time can hold the capability, so it is given back whenever it is not in use.
static void stop_sampling(void) {
    __atomic_store_n(&interval, 0, __ATOMIC_SEQ_CST);
    JVMTI(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
    JVMTI(RelinquishCapabilities, &SAMPLING);
    while (__atomic_load_n(&callbacks_in_flight, __ATOMIC_SEQ_CST) != 0) {
        sched_yield();
    }
    running_vm->allocation_interval_set(0);
}

int64_t sonde_allocations(int64_t bytes) {
    if (tool == NULL && (*java_vm)->GetEnv(java_vm, (void **)&tool, JVMTI_VERSION_21) != JNI_OK) {
        return -1;
    }
    if (bytes == 0) {
        stop_sampling();
        return 0;
    }
    if (JVMTI(AddCapabilities, &SAMPLING) != JVMTI_ERROR_NONE) {
        return -2;
    }
    jvmtiEventCallbacks callbacks = {.SampledObjectAlloc = on_allocation};
    JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks);
    // At an interval of 1 the VM would still draw distances, some of which pass over an object.
    JVMTI(SetHeapSamplingInterval, bytes == EXACT ? 0 : (jint)bytes);
    running_vm->allocation_interval_set(bytes);
    running_vm->hook_threads();
    ADD(generation, interval == 0 || bytes < interval);
    STORE(tracking, session->tracks_objects != 0);
    STORE(interval, bytes);
    return -(int64_t)JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
}

int64_t sonde_begin_priming(int64_t unused) {
    uint16_t current = LOAD(generation);
    if (EXCHANGE(threads[current_tid() % THREAD_SLOTS].primed_generation, current) == current || LOAD(interval) == 0) {
        return 0;
    }
    running_vm->first_allocation(0);
    return 1;
}

int64_t sonde_times_sampled(int64_t unused) {
    return threads[current_tid() % THREAD_SLOTS].times_sampled;
}

int64_t sonde_bytes_before_sampling(int64_t carriers_only) {
    return running_vm->bytes_before_sampling(carriers_only != 0);
}

int64_t sonde_is_alive(int64_t object) {
    if (is_block_handle(object)) {
        return is_tracked(object);
    }
    JNIEnv *env = current_env();
    return env != NULL && !(*env)->IsSameObject(env, (jweak)object, NULL);
}

int64_t sonde_forget(int64_t object) {
    if (is_block_handle(object)) {
        untrack(object);
        return 0;
    }
    JNIEnv *env = current_env();
    if (env != NULL) {
        (*env)->DeleteWeakGlobalRef(env, (jweak)object);
    }
    return 0;
}

int64_t sonde_collect(int64_t unused) {
    return -(int64_t)(*tool)->ForceGarbageCollection(tool);
}
