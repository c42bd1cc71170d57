// Stacks through OpenJ9's extensions of JVMTI, which halt one thread where it next can stop.
#include "openj9.h"

#include <semaphore.h>

enum { WITH_KINDS = 4 | 8, MOST_WAITING = 32, KNOWN_THREADS = 1024, LONGEST_DELAY = 20000000, ATTEMPTS = 3 };
enum { STACK, SYSTEM_ID, VM_THREAD, MOUNTED, CARRIER, NAMES, EXTENSIONS };

typedef struct {
    jmethodID method;
    jlocation location, pc;
    jint kind; // interpreted, compiled, inlined
    void *native_frame;
} extended_frame;

static jvmtiEnv *tool;
static jvmtiExtensionFunction extensions[EXTENSIONS];
static workspace *waiting[MOST_WAITING];
static sem_t wanted;

#define EXTENSION(name, ...) extensions[name](tool, __VA_ARGS__)

bool find_extensions(jvmtiEnv *taken) {
    static const char *const IDS[] = {"com.ibm.GetStackTraceExtended",
                                      "com.ibm.GetOSThreadID",
                                      "com.ibm.GetJ9vmThread",
                                      "com.sun.hotspot.functions.GetVirtualThread",
                                      "com.sun.hotspot.functions.GetCarrierThread",
                                      "com.ibm.GetMethodAndClassNames"};
    tool = taken;
    jint count = 0;
    jint found = 0;
    jvmtiExtensionFunctionInfo *all = NULL; // a few kilobytes in many pieces, which are left for good
    JVMTI(GetExtensionFunctions, &count, &all);
    for (jint i = 0; i < count * EXTENSIONS; i++) {
        if (strcmp(all[i / EXTENSIONS].id, IDS[i % EXTENSIONS]) != 0) {
            continue;
        }
        extensions[i % EXTENSIONS] = all[i / EXTENSIONS].func;
        found++;
    }
    // The handler takes a thread's JNIEnv for the VM's own object.
    JNIEnv *env = found == EXTENSIONS ? enter_jni() : NULL;
    void *own = NULL;
    if (env != NULL) {
        EXTENSION(VM_THREAD, current_thread(env), &own), leave_jni(env);
    }
    return env != NULL && own == env && sem_init(&wanted, 0, 0) == 0;
}

int ask_for_stack(workspace *space, jthread thread, sonde_sample *sample) {
    jint depth = (jint)session->depth;
    jint count = 0;
    extended_frame *frames = malloc((depth + 1) * sizeof *frames);
    int outcome = SONDE_HEAP_MOVING;
    for (int i = 0; frames != NULL && outcome == SONDE_HEAP_MOVING && i < ATTEMPTS; i++) {
        uint64_t epoch = heap_epoch();
        if (EXTENSION(STACK, WITH_KINDS, thread, 0, depth + 1, frames, &count) != 0) {
            outcome = SONDE_UNSTARTED;
        }
        if (outcome == SONDE_UNSTARTED || !openj9_hold(epoch)) {
            continue;
        }
        if (count > 0) {
            sample->frame_count = count < depth ? count : depth;
        }
        for (int f = 0; f < count && f < depth; f++) {
            space->frames[f] = (ASGCT_CallFrame){(int32_t)frames[f].location, SONDE_INTERPRETED + frames[f].kind % 3U,
                                                 (uint64_t)frames[f].method};
        }
        outcome = count == 0                    ? 0
                  : !openj9_name(space, sample) ? RING_FULL
                  : count > depth               ? SONDE_TRUNCATED
                                                : SONDE_WHOLE;
        if (outcome == SONDE_WHOLE) {
            openj9_learn_entry(&space->frames[count - 1]);
        }
        openj9_release();
    }
    free(frames);
    return outcome;
}

// Asking for the names is the one safe way to learn whether a method is still loaded.
int32_t openj9_lines(uint8_t *out, uintptr_t method) {
    struct {
        char *type, *name;
        jvmtiError error;
    } answer = {NULL, NULL, JVMTI_ERROR_INTERNAL};
    jint room = SONDE_DESCRIPTION_SIZE / 2;
    uint64_t epoch = heap_epoch();
    EXTENSION(NAMES, &method, 1, &answer, out, &room);
    if (answer.error != 0 || !openj9_hold(epoch)) {
        return 0;
    }
    int32_t size = append_lines(tool, out, (jmethodID)(uintptr_t[2]){method, 0});
    openj9_release();
    return size;
}

static jint state_of(jthread thread) {
    jint state = 0;
    return JVMTI(GetThreadState, thread, &state) == 0 ? state : 0;
}

static jthread partner(int extension, jthread thread) {
    jthread other = NULL;
    return EXTENSION(extension, thread, &other) == 0 ? other : NULL;
}

static int32_t system_id_of(jthread thread) {
    jlong id = 0;
    return thread != NULL && EXTENSION(SYSTEM_ID, thread, &id) == 0 ? (int32_t)id : 0;
}

// ---- CPU samples that the handler could not walk ----

bool retake_later(workspace *space) {
    space->cpu_time = read_clock(CLOCK_THREAD_CPUTIME_ID);
    for (int i = 0; i < MOST_WAITING; i++) {
        if (REPLACE(waiting[i], NULL, space)) {
            return sem_post(&wanted), true;
        }
    }
    return false;
}

static jthread platform_thread(JNIEnv *env, int32_t system_id) {
    static jweak known[KNOWN_THREADS];
    jweak *slot = &known[system_id % KNOWN_THREADS];
    jthread found = *slot != NULL ? (*env)->NewLocalRef(env, *slot) : NULL;
    jint count = 0;
    jthread *all = NULL;
    if (system_id_of(found) == system_id) {
        return found;
    }
    for (JVMTI(GetAllThreads, &count, &all); count > 0 && system_id_of(all[count - 1]) != system_id;) {
        count--;
    }
    found = count > 0 ? all[count - 1] : NULL;
    RELEASE(all);
    if (*slot != NULL) {
        (*env)->DeleteWeakGlobalRef(env, *slot);
    }
    *slot = found != NULL ? (*env)->NewWeakGlobalRef(env, found) : NULL;
    return found;
}

// A thread that has begun to wait, or to carry another, would have its time put on the wrong stack.
static void retake(JNIEnv *env, workspace *space, sonde_sample *sample) {
    jthread thread = platform_thread(env, sample->system_id);
    jthread mounted = thread != NULL ? partner(MOUNTED, thread) : NULL;
    thread = mounted != NULL ? mounted : thread;
    // A thread does not get on while it waits for a processor, or while it collects garbage.
    bool near =
        sonde_cpu_time(sample->system_id) - space->cpu_time < LONGEST_DELAY ||
        (LOAD(openj9_resumed) > sample->time && read_clock(CLOCK_MONOTONIC) - LOAD(openj9_resumed) < LONGEST_DELAY);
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
    for (int i = 0; i < MOST_WAITING; i++) {
        workspace *space = LOAD(waiting[i]);
        if (space == NULL) {
            continue;
        }
        JNIEnv *env = enter_jni();
        if (env != NULL) {
            retake(env, space, &space->sample), leave_jni(env);
        }
        publish_tick(space);
        STORE(waiting[i], NULL);
    }
    return 0;
}

// ---- Wall time and lock waits ----

// Returns false if there is nothing to tell.
static bool observe(JNIEnv *env, workspace *space, jthread thread, jobject lock, sonde_sample *sample) {
    bool is_virtual = (sample->flags & SONDE_VIRTUAL) != 0, locks = (sample->flags & SONDE_LOCK) != 0;
    jthread carrier = is_virtual ? partner(CARRIER, thread) : thread;
    if (!is_virtual && partner(MOUNTED, thread) != NULL) {
        return false; // its time is a virtual thread's
    }
    jint state = state_of(thread);
    bool runnable = (state & JVMTI_THREAD_STATE_RUNNABLE) != 0;
    if (locks && lock == NULL && (state & JVMTI_THREAD_STATE_BLOCKED_ON_MONITOR_ENTER) != 0) {
        JVMTI(GetCurrentContendedMonitor, thread, &lock);
    }
    if ((state & JVMTI_THREAD_STATE_ALIVE) == 0 || (locks && (lock == NULL || runnable))) {
        return false;
    }
    sample->outcome = ask_for_stack(space, thread, sample);
    sample->system_id = system_id_of(carrier);
    sample->flags |= carrier == NULL ? SONDE_UNMOUNTED : 0;
    sample->status = state;
    bool moved = state_of(thread) != state;
    if (sample->outcome == 0 || (locks && moved)) {
        return false;
    }
    if (carrier != NULL && sample->frame_count > 0 && (moved || (runnable && space->frames[0].lineno >= 0))) {
        *sample = (sonde_sample){.time = sample->time,
                                 .weight = sample->weight,
                                 .system_id = sample->system_id,
                                 .outcome = SONDE_RUNNING,
                                 .flags = sample->flags};
    }
    char *type = NULL;
    if (locks && JVMTI(GetClassSignature, (*env)->GetObjectClass(env, lock), &type, NULL) != 0) {
        return false;
    }
    if (locks) {
        put_type(space, sample, (uintptr_t)type, strlen(type)), RELEASE(type);
    }
    uint64_t epoch = heap_epoch();
    return identify(space, peek((uintptr_t)thread), epoch, sample);
}

int64_t observe_cooperatively(workspace *space, const sonde_observation *request) {
    JNIEnv *env = enter_jni();
    jobject self = env != NULL ? current_thread(env) : NULL;
    jobjectArray subjects = self != NULL ? park_blocker(env, self) : NULL;
    for (jsize i = (jsize)request->from; subjects != NULL && i < request->to && enter_jni() != NULL; i++) {
        sonde_sample sample = observation_for(request);
        jobject lock =
            request->blockers ? (*env)->GetObjectArrayElement(env, subjects, i + (jsize)request->blockers) : NULL;
        if (observe(env, space, (*env)->GetObjectArrayElement(env, subjects, i), lock, &sample)) {
            publish_observation(space, &sample);
        }
        leave_jni(env);
    }
    if (env != NULL) {
        leave_jni(env);
    }
    return request->to;
}
