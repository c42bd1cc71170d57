#include "openj9/stacks.h"

#include "jvm/asgct.h"
#include "jvm/heap.h"
#include "openj9/names.h"
#include "openj9/pauses.h"
#include "ring.h"

enum { WITH_KINDS = 4 | 8, KNOWN_THREADS = 1024, ATTEMPTS = 3 };
enum { STACK, SYSTEM_ID, VM_THREAD, MOUNTED, CARRIER, NAMES, EXTENSIONS };

typedef struct {
    jmethodID method;
    jlocation location, pc;
    jint kind; // interpreted, compiled, inlined
    void *native_frame;
} extended_frame;

static jvmtiEnv *tool;
static jvmtiExtensionFunction extensions[EXTENSIONS];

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
    jvmtiExtensionFunctionInfo *all = NULL; // a few kilobytes in many pieces, which are left for good
    JVMTI(GetExtensionFunctions, &count, &all);
    for (int wanted = 0; wanted < EXTENSIONS; wanted++) {
        for (jint i = 0; i < count; i++) {
            if (strcmp(all[i].id, IDS[wanted]) == 0) {
                extensions[wanted] = all[i].func;
            }
        }
        if (extensions[wanted] == NULL) {
            return false;
        }
    }
    // The handler takes a thread's JNIEnv for the VM's own object.
    JNIEnv *env = enter_jni();
    if (env == NULL) {
        return false;
    }
    void *own = NULL;
    EXTENSION(VM_THREAD, current_thread(env), &own);
    leave_jni(env);
    return own == env;
}

// Only while holding collections.
static int keep_frames(workspace *space, const extended_frame *frames, jint count, sonde_sample *sample) {
    if (count == 0) {
        return 0;
    }
    sample->frame_count = (int32_t)min(count, session->depth);
    for (int i = 0; i < sample->frame_count; i++) {
        uint32_t kind = SONDE_INTERPRETED + frames[i].kind % 3U;
        space->frames[i] = (ASGCT_CallFrame){(int32_t)frames[i].location, kind, (uint64_t)frames[i].method};
    }
    if (!name_frames(space, sample)) {
        return RING_FULL;
    }
    if (count > sample->frame_count) {
        return SONDE_TRUNCATED;
    }
    learn_entry(&space->frames[count - 1]);
    return SONDE_WHOLE;
}

int ask_for_stack(workspace *space, jthread thread, sonde_sample *sample) {
    jint room = (jint)session->depth + 1;
    extended_frame *frames = malloc(room * sizeof *frames);
    int outcome = SONDE_HEAP_MOVING;
    for (int i = 0; frames != NULL && outcome == SONDE_HEAP_MOVING && i < ATTEMPTS; i++) {
        uint64_t epoch = heap_epoch();
        jint count = 0;
        if (EXTENSION(STACK, WITH_KINDS, thread, 0, room, frames, &count) != 0) {
            outcome = SONDE_UNSTARTED;
        } else if (hold_collections(epoch)) {
            outcome = keep_frames(space, frames, count, sample);
            release_collections();
        }
    }
    free(frames);
    return outcome;
}

// Asking for the names is the one safe way to learn whether a method is still loaded.
int32_t ask_for_lines(uint8_t *out, uintptr_t method) {
    struct {
        char *type, *name;
        jvmtiError error;
    } answer = {NULL, NULL, JVMTI_ERROR_INTERNAL};
    jint room = SONDE_DESCRIPTION_SIZE / 2;
    uint64_t epoch = heap_epoch();
    EXTENSION(NAMES, &method, 1, &answer, out, &room);
    if (answer.error != 0 || !hold_collections(epoch)) {
        return 0;
    }
    int32_t size = append_lines(tool, out, (jmethodID)(uintptr_t[2]){method, 0});
    release_collections();
    return size;
}

jint state_of(jthread thread) {
    jint state = 0;
    return JVMTI(GetThreadState, thread, &state) == 0 ? state : 0;
}

static jthread partner(int extension, jthread thread) {
    jthread other = NULL;
    return EXTENSION(extension, thread, &other) == 0 ? other : NULL;
}

int32_t ask_for_system_id(jthread thread) {
    jlong id = 0;
    return thread != NULL && EXTENSION(SYSTEM_ID, thread, &id) == 0 ? (int32_t)id : 0;
}

jthread carrier_of(jthread virtual_thread) {
    return partner(CARRIER, virtual_thread);
}

jthread mounted_on(jthread carrier) {
    return partner(MOUNTED, carrier);
}

jobject contended_monitor(jthread thread) {
    jobject monitor = NULL;
    return JVMTI(GetCurrentContendedMonitor, thread, &monitor) == 0 ? monitor : NULL;
}

jthread find_platform_thread(JNIEnv *env, int32_t system_id) {
    static jweak known[KNOWN_THREADS];
    jweak *slot = &known[system_id % KNOWN_THREADS];
    jthread found = *slot != NULL ? (*env)->NewLocalRef(env, *slot) : NULL;
    if (ask_for_system_id(found) == system_id) {
        return found;
    }
    jint count = 0;
    jthread *all = NULL;
    JVMTI(GetAllThreads, &count, &all);
    found = NULL;
    for (jint i = count - 1; i >= 0 && found == NULL; i--) {
        found = ask_for_system_id(all[i]) == system_id ? all[i] : NULL;
    }
    RELEASE(all);
    if (*slot != NULL) {
        (*env)->DeleteWeakGlobalRef(env, *slot);
    }
    *slot = found != NULL ? (*env)->NewWeakGlobalRef(env, found) : NULL;
    return found;
}

bool put_type_of(JNIEnv *env, workspace *space, sonde_sample *sample, jobject object) {
    char *name = NULL;
    if (JVMTI(GetClassSignature, (*env)->GetObjectClass(env, object), &name, NULL) != 0) {
        return false;
    }
    put_type(space, sample, (text){(uintptr_t)name, strlen(name)});
    RELEASE(name);
    return true;
}
