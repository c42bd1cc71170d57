// Allocation samples, from JVMTI's event. It comes on the allocating thread, outside any signal handler.
#include "openj9.h"

enum { ATTEMPTS = 3, OWN_THREAD = 0xFF };

typedef enum { PUBLISHED, DROPPED, DISTURBED } fate;

static jvmtiEnv *tool;
static int64_t interval; // 0 while off
static bool tracking;
static int callbacks_in_flight;

// How often each thread has been sampled, in seven bits; or OWN_THREAD.
static uint8_t by_thread[MOST_THREAD_IDS];

void exempt_allocations(pid_t thread, bool exempt) {
    by_thread[thread] = exempt ? OWN_THREAD : 0;
}

// sonde_allocations waits for it. On HotSpot it calls nothing that could wait; on OpenJ9 it may wait out a pause.
static fate record(sonde_sample sample, const char *type, bool last_attempt) {
    uintptr_t thread = on_openj9 ? (uintptr_t)current_env() : vm_thread();
    workspace *space = borrow_workspace();
    uint64_t epoch = heap_epoch();
    fate result = DROPPED;
    if (space != NULL) {
        sample.allocated = allocated_by(thread);
        if (on_openj9) {
            sample.outcome = ask_for_stack(space, NULL, &sample);
        } else if (peek(thread + vm.thread_anchor + vm.anchor_sp) != 0) {
            sample.outcome = walk_stack(space, thread, NULL, (int)session->depth, &sample);
        }
        put_type(space, &sample, (uintptr_t)type, strlen(type));
        identify_caller(space, thread, (int64_t[2]){0, 0}, &sample);
        bool disturbed = (epoch == 0 || heap_epoch() != epoch) && !last_attempt && can(SONDE_CAN_THREAD_NAMES);
        result = disturbed ? DISTURBED : publish(space, &sample) ? PUBLISHED : DROPPED;
        return_workspace(space);
    }
    if (result == DROPPED) {
        ADD(session->lost_bytes, sample.weight > interval ? sample.weight : interval);
    }
    return result;
}

static void JNICALL on_allocation(jvmtiEnv *jvmti, JNIEnv *env, jthread thread, jobject object, jclass type,
                                  jlong size) {
    int64_t id = sonde_system_id(0);
    pid_t self = (pid_t)id & (MOST_THREAD_IDS - 1);
    char *name = NULL;
    if (by_thread[self] == OWN_THREAD || (*jvmti)->GetClassSignature(jvmti, type, &name, NULL) != JVMTI_ERROR_NONE) {
        return;
    }
    by_thread[self] = (by_thread[self] + 1) & 0x7F;
    jweak weak = LOAD(tracking) ? (*env)->NewWeakGlobalRef(env, object) : NULL;
    if (weak == NULL && LOAD(tracking)) {
        (*env)->ExceptionClear(env); // the program must not hear that there was no memory for it
    }
    sonde_sample sample = {.time = read_clock(CLOCK_MONOTONIC),
                           .weight = size,
                           .object = (uint64_t)weak,
                           .system_id = self,
                           .way = SONDE_WALKER,
                           .flags = SONDE_ALLOCATION};
    fate result = DISTURBED;
    for (int i = 1; result == DISTURBED; i++) {
        // This thread runs on during a pause, which moves what it reads. Any call of JNI waits for the pause to end.
        if (i > 1) {
            (*env)->ExceptionCheck(env);
        }
        ADD(callbacks_in_flight, 1);
        result = __atomic_load_n(&interval, __ATOMIC_SEQ_CST) != 0 ? record(sample, name, i == ATTEMPTS) : DROPPED;
        ADD(callbacks_in_flight, -1);
    }
    if (result != PUBLISHED && weak != NULL) {
        (*env)->DeleteWeakGlobalRef(env, weak);
    }
    (*jvmti)->Deallocate(jvmti, (unsigned char *)name);
}

// Only one environment at a time can hold the capability, so it is given back whenever it is not in use.
int64_t sonde_allocations(int64_t bytes) {
    const jvmtiCapabilities sampling = {.can_generate_sampled_object_alloc_events = 1};
    if (tool == NULL && (*java_vm)->GetEnv(java_vm, (void **)&tool, JVMTI_VERSION_21) != JNI_OK) {
        return -1;
    }
    if (bytes == 0) {
        __atomic_store_n(&interval, 0, __ATOMIC_SEQ_CST);
        JVMTI(SetEventNotificationMode, JVMTI_DISABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
        JVMTI(RelinquishCapabilities, &sampling);
        while (__atomic_load_n(&callbacks_in_flight, __ATOMIC_SEQ_CST) != 0) {
            sched_yield();
        }
        return 0;
    }
    jvmtiEventCallbacks callbacks = {.SampledObjectAlloc = on_allocation};
    if (JVMTI(AddCapabilities, &sampling) != JVMTI_ERROR_NONE) {
        return -2;
    }
    JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks);
    JVMTI(SetHeapSamplingInterval, (jint)bytes);
    STORE(tracking, session->tracks_objects != 0);
    STORE(interval, bytes);
    return -(int64_t)JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_SAMPLED_OBJECT_ALLOC, NULL);
}

int64_t sonde_times_sampled(int64_t system_id) {
    return by_thread[system_id];
}

int64_t sonde_is_alive(int64_t object) {
    JNIEnv *env = current_env();
    return env != NULL && !(*env)->IsSameObject(env, (jweak)object, NULL);
}

int64_t sonde_forget(int64_t object) {
    JNIEnv *env = current_env();
    if (env != NULL) {
        (*env)->DeleteWeakGlobalRef(env, (jweak)object);
    }
    return 0;
}

int64_t sonde_collect(int64_t unused) {
    return -(int64_t)(*tool)->ForceGarbageCollection(tool);
}
