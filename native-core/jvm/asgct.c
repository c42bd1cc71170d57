// The other exact way to walk: the VM's AsyncGetCallTrace. It needs no knowledge of the VM's layout, but JVMTI.
#include "jvm/asgct.h"

#include "os/libraries.h"

typedef struct {
    JNIEnv *env;
    jint count;
    ASGCT_CallFrame *frames;
} call_trace;

static void (*async_get_call_trace)(call_trace *trace, jint depth, void *context);
static jvmtiEnv *tool;

// AsyncGetCallTrace cannot make a method's id. Listing a class's methods makes them all.
static void JNICALL make_method_ids(jvmtiEnv *tool, JNIEnv *env, jthread thread, jclass type) {
    jint count = 0;
    jmethodID *methods = NULL;
    if (JVMTI(GetClassMethods, type, &count, &methods) == JVMTI_ERROR_NONE) {
        RELEASE(methods);
    }
}

// AsyncGetCallTrace refuses to work unless someone listens to this event.
static void JNICALL ignore_class(jvmtiEnv *tool, JNIEnv *env, jthread thread, jclass type) {}

int64_t sonde_use_asgct(int64_t unused) {
    uintptr_t function = loaded_symbol("libjvm.so", "AsyncGetCallTrace");
    if (function == 0) {
        return -1;
    }
    if (tool == NULL && (*java_vm)->GetEnv(java_vm, (void **)&tool, JVMTI_VERSION_1_2) != JNI_OK) {
        return -1;
    }
    jvmtiCapabilities lines = {.can_get_line_numbers = 1};
    jvmtiEventCallbacks callbacks = {.ClassLoad = ignore_class, .ClassPrepare = make_method_ids};
    JVMTI(AddCapabilities, &lines);
    JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks);
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_LOAD, NULL);
    JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_CLASS_PREPARE, NULL);
    JNIEnv *env = enter_jni();
    if (env == NULL) {
        return -1;
    }
    jint count = 0;
    jclass *types = NULL;
    bool listed = JVMTI(GetLoadedClasses, &count, &types) == JVMTI_ERROR_NONE;
    for (jint i = 0; i < count; i++) {
        make_method_ids(tool, env, NULL, types[i]);
    }
    RELEASE(types);
    leave_jni(env);
    async_get_call_trace = (void (*)(call_trace *, jint, void *))function;
    return listed ? 0 : -1;
}

int asgct_walk(void *context, ASGCT_CallFrame *frames, int limit, int *count) {
    call_trace trace = {NULL, 0, frames};
    if ((*java_vm)->GetEnv(java_vm, (void **)&trace.env, JNI_VERSION_21) == JNI_OK) {
        async_get_call_trace(&trace, limit + 1, context);
    }
    *count = (int)min(max(trace.count, 0), limit);
    for (int i = 0; i < *count; i++) {
        frames[i].tag = SONDE_JMETHOD;
    }
    if (trace.count <= 0) {
        return trace.count;
    }
    return trace.count > limit ? SONDE_TRUNCATED : SONDE_WHOLE;
}

static int32_t append(uint8_t **out, const char *text, size_t size) {
    enum { LONGEST = SONDE_DESCRIPTION_SIZE / 8 };
    size = size < LONGEST ? size : LONGEST;
    memcpy(*out, text, size);
    *out += size;
    return (int32_t)size;
}

int32_t append_lines(jvmtiEnv *tool, uint8_t *out, jmethodID method) {
    enum { MAX_LINES = SONDE_DESCRIPTION_SIZE / 16 };
    jint count = 0;
    jvmtiLineNumberEntry *lines = NULL;
    if (JVMTI(GetLineNumberTable, method, &count, &lines) != JVMTI_ERROR_NONE) {
        return 0;
    }
    int32_t size = 0;
    for (jint i = 0; i < count && i < MAX_LINES; i++) {
        int32_t pair[2] = {(int32_t)lines[i].start_location, lines[i].line_number};
        size += append(&out, (const char *)pair, sizeof pair);
    }
    RELEASE(lines);
    return size;
}

bool asgct_describe(sonde_method *record, jmethodID method) {
    uint8_t *out = (uint8_t *)(record + 1);
    JNIEnv *env = enter_jni();
    if (env == NULL) {
        return false;
    }
    jclass type = NULL;
    char *signature = NULL;
    char *name = NULL;
    char *descriptor = NULL;
    jint modifiers = 0;
    // The class comes first: a reference to it keeps the method from being unloaded meanwhile.
    bool alive = method != NULL && JVMTI(GetMethodDeclaringClass, method, &type) == JVMTI_ERROR_NONE &&
                 JVMTI(GetClassSignature, type, &signature, NULL) == JVMTI_ERROR_NONE &&
                 JVMTI(GetMethodName, method, &name, &descriptor, NULL) == JVMTI_ERROR_NONE &&
                 JVMTI(GetMethodModifiers, method, &modifiers) == JVMTI_ERROR_NONE;
    if (alive) {
        record->access_flags = (uint32_t)modifiers;
        record->class_size = append(&out, signature + 1, strlen(signature) - 2); // without its L and ;
        record->name_size = append(&out, name, strlen(name));
        record->descriptor_size = append(&out, descriptor, strlen(descriptor));
        record->lines_size = append_lines(tool, out, method);
    }
    RELEASE(signature);
    RELEASE(name);
    RELEASE(descriptor);
    leave_jni(env);
    return alive;
}
