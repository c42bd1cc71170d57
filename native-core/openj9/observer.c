// OpenJ9 gives no stack during a pause, and Java chooses all the threads, so a tick that meets one is late.
#include "openj9/observer.h"

#include "jvm/identity.h"
#include "openj9/stacks.h"

static jobject awaited(JNIEnv *env, jthread thread, jint state) {
    if ((state & JVMTI_THREAD_STATE_RUNNABLE) != 0) {
        return NULL;
    }
    // Java has chosen only threads that wait for a monitor, or that are parked on a lock.
    bool at_monitor = (state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0;
    return at_monitor ? contended_monitor(thread) : park_blocker(env, thread);
}

// Returns false if there is nothing to tell.
static bool observe(JNIEnv *env, observer *o, jthread thread, sonde_sample *sample) {
    bool is_virtual = (*env)->IsVirtualThread(env, thread);
    jthread carrier = is_virtual ? carrier_of(thread) : thread;
    if (!is_virtual && mounted_on(thread) != NULL) {
        return false; // its time is a virtual thread's
    }
    jint state = state_of(thread);
    jobject lock = observes_locks(o) ? awaited(env, thread, state) : NULL;
    if ((state & JVMTI_THREAD_STATE_ALIVE) == 0 || (observes_locks(o) && lock == NULL)) {
        return false;
    }
    sample->outcome = ask_for_stack(o->space, thread, sample);
    sample->system_id = ask_for_system_id(carrier);
    sample->flags |= (is_virtual ? SONDE_VIRTUAL : 0) | (carrier == NULL ? SONDE_UNMOUNTED : 0);
    sample->status = state;
    bool moved = state_of(thread) != state;
    if (sample->outcome == 0 || (lock != NULL && (moved || !put_type_of(env, o->space, sample, lock)))) {
        return false;
    }
    // Only a native method has no place in its bytecodes. Any other runnable thread was halted where it could stop.
    bool was_halted = (state & JVMTI_THREAD_STATE_RUNNABLE) != 0 && o->space->frames[0].lineno >= 0;
    if (carrier != NULL && sample->frame_count > 0 && (moved || was_halted)) {
        sample->outcome = SONDE_RUNNING;
        sample->frame_count = 0;
        sample->status = 0;
    }
    uint64_t epoch = heap_epoch();
    return identify(o->space, peek((uintptr_t)thread), epoch, sample);
}

static void observe_range(JNIEnv *env, observer *o, jobjectArray subjects, int64_t from, int64_t to, int64_t weight) {
    for (jsize i = (jsize)from; i < to && enter_jni() != NULL; i++) {
        sonde_sample sample = begin_observation(o, weight, i < o->request.task_end ? SONDE_TASK_THREAD : 0);
        if (observe(env, o, (*env)->GetObjectArrayElement(env, subjects, i), &sample)) {
            o->is_late = o->is_late || heap_epoch() != o->epoch;
            publish_observation(o, &sample);
        }
        leave_jni(env);
    }
}

bool openj9_begin_tick(observer *o) {
    return false;
}

void openj9_complete_tick(observer *o) {
    const sonde_observer *request = &o->request;
    JNIEnv *env = enter_jni();
    if (env == NULL) {
        return;
    }
    jobject self = current_thread(env);
    jobjectArray subjects = self != NULL ? park_blocker(env, self) : NULL;
    if (subjects != NULL) {
        observe_range(env, o, subjects, 0, request->task_end, SONDE_ONE_THREAD);
        observe_range(env, o, subjects, request->ignored_end, request->platform_end, request->platform_weight);
        observe_range(env, o, subjects, request->platform_end, request->virtual_end, request->virtual_weight);
    }
    leave_jni(env);
}
