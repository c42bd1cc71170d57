#include "openj9/deferred_walk.h"

#include "jvm/layout.h"
#include "openj9/pauses.h"
#include "openj9/stacks.h"
#include "os/thread_clock.h"
#include "records.h"

#include <semaphore.h>

enum { MAX_WAITING = 32, LONGEST_DELAY = 20 * MILLISECOND };

static workspace *waiting[MAX_WAITING];
static sem_t wanted;

bool prepare_retaking(void) {
    return sem_init(&wanted, 0, 0) == 0;
}

bool retake_later(workspace *space) {
    space->cpu_time = read_clock(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < MAX_WAITING; i++) {
        if (REPLACE(waiting[i], NULL, space)) {
            sem_post(&wanted);
            return true;
        }
    }
    return false;
}

// A thread that has begun to wait, or to carry another, would have its time put on the wrong stack.
static void retake(JNIEnv *env, workspace *space, sonde_sample *sample) {
    jthread thread = find_platform_thread(env, sample->system_id);
    jthread mounted = thread != NULL ? mounted_on(thread) : NULL;
    thread = mounted != NULL ? mounted : thread;
    // A thread does not get on while it waits for a processor, or while it collects garbage.
    bool near = read_clock(cpu_clock(sample->system_id)) - space->cpu_time < LONGEST_DELAY ||
                (last_resumed() > sample->time && now() - last_resumed() < LONGEST_DELAY);
    bool same = thread != NULL && ((sample->flags & SONDE_SYSTEM_NAME) != 0 ||
                                   (int64_t)peek(peek((uintptr_t)thread) + vm.java_thread_id) == sample->thread_id);
    if (!same || !near) {
        return;
    }
    int outcome = ask_for_stack(space, thread, sample);
    bool taken = outcome == SONDE_WHOLE || outcome == SONDE_TRUNCATED;
    if (taken && (state_of(thread) & JVMTI_THREAD_STATE_RUNNABLE) == 0) {
        sample->frame_count = 0;
    } else if (taken || outcome == RING_FULL || outcome == 0) {
        sample->outcome = outcome == 0 ? space->native_outcome : outcome;
        sample->flags = taken ? (sample->flags & ~SONDE_NATIVE_GAP) | SONDE_RETAKEN : sample->flags;
    }
}

int64_t sonde_retake(int64_t mode) {
    if (mode == SONDE_WAKE) {
        return sem_post(&wanted);
    }
    if (mode == SONDE_WAIT) {
        sem_wait(&wanted);
    }
    for (int i = 0; i < MAX_WAITING; i++) {
        workspace *space = LOAD(waiting[i]);
        if (space == NULL) {
            continue;
        }
        JNIEnv *env = enter_jni();
        if (env != NULL) {
            retake(env, space, &space->sample);
            leave_jni(env);
        }
        publish_clock_sample(space);
        STORE(waiting[i], NULL);
    }
    return 0;
}
