// Reads a thread's frames and variables through JVMTI, for one caller at a time.
//
// While the thread is suspended, nothing here runs Java code or allocates on the Java heap: the thread may hold a
// lock that the code needs, or be keeping the collector out.
//
// The caller's park blocker is an Object[]. Its first element is the thread, which the answer replaces; the others
// receive the variables' objects. The request is 0, or the C string of a class's signature: the frames down to that
// class's first are left out. The answer is a String of fields that each end in a dot, which no name can hold:
//
//   JVMTI's thread state, 1 if variables could be read; then any number of
//   F, class, method, descriptor, line, 1 if native, the slots of its arguments, 1 if it lacks a variable table
//   V, slot, name or nothing, type, and the bits or the object's index, or ? if empty, or - if past the array's end
//   U for a frame whose class was unloaded; T for frames beyond the most
#include "jvm/jni.h"

enum { MAX_FRAMES = 2048, MAX_READS = 3, STATIC = 0x8, NATIVE = 0x100 };

typedef struct {
    JNIEnv *env;
    jobjectArray objects;
    jsize used;
    jthread thread;
    bool still;
    const char *skip_through;
    FILE *answer;
} reading;

static jvmtiEnv *tool;

static bool get_local(const reading *r, jint depth, jint slot, char type, jvalue *value) {
    switch (type) {
    case 'L':
    case '[':
        return JVMTI(GetLocalObject, r->thread, depth, slot, &value->l) == 0;
    case 'J':
        return JVMTI(GetLocalLong, r->thread, depth, slot, &value->j) == 0;
    case 'D':
        return JVMTI(GetLocalDouble, r->thread, depth, slot, &value->d) == 0;
    case 'F':
        return JVMTI(GetLocalFloat, r->thread, depth, slot, &value->f) == 0;
    default:
        return JVMTI(GetLocalInt, r->thread, depth, slot, &value->i) == 0;
    }
}

static void read_variable(reading *r, jint depth, jint slot, const char *name, char type) {
    jvalue value = {.j = 0};
    (void)fprintf(r->answer, "V.%d.%s.%c.", slot, name, type);
    r->used++;
    if (r->used >= (*r->env)->GetArrayLength(r->env, r->objects)) {
        (void)fputs("-.", r->answer);
        return;
    }
    if (!get_local(r, depth, slot, type, &value)) {
        (void)fputs("?.", r->answer);
        return;
    }
    if (type == 'L' || type == '[') {
        (*r->env)->SetObjectArrayElement(r->env, r->objects, r->used, value.l);
        (*r->env)->DeleteLocalRef(r->env, value.l);
        value.j = r->used;
    }
    (void)fprintf(r->answer, "%ld.", value.j);
}

static void read_arguments(reading *r, jint depth, const char *descriptor, bool has_this) {
    if (has_this) {
        read_variable(r, depth, 0, "this", 'L');
    }
    jint slot = has_this;
    for (const char *type = descriptor + 1; *type != ')'; type++) {
        read_variable(r, depth, slot, "", *type);
        slot += *type == 'J' || *type == 'D' ? 2 : 1;
        type += strspn(type, "[");
        type += *type == 'L' ? strcspn(type, ";") : 0;
    }
}

static jint line_of(jvmtiFrameInfo frame) {
    jint count = 0;
    jvmtiLineNumberEntry *lines = NULL;
    jvmtiLineNumberEntry best = {.start_location = -1, .line_number = -1};
    JVMTI(GetLineNumberTable, frame.method, &count, &lines);
    for (jint i = 0; i < count; i++) {
        if (lines[i].start_location <= frame.location && lines[i].start_location > best.start_location) {
            best = lines[i];
        }
    }
    RELEASE(lines);
    return best.line_number;
}

static void read_method(reading *r, jint depth, jvmtiFrameInfo frame, const char *signature) {
    char *name = NULL;
    char *descriptor = NULL;
    jint modifiers = 0;
    jint arguments = 0;
    jint slots = 0;
    jint count = 0;
    jvmtiLocalVariableEntry *table = NULL;
    if (JVMTI(GetMethodName, frame.method, &name, &descriptor, NULL) != 0) {
        return;
    }
    JVMTI(GetMethodModifiers, frame.method, &modifiers);
    JVMTI(GetArgumentsSize, frame.method, &arguments);
    JVMTI(GetMaxLocals, frame.method, &slots);
    bool bare = r->still && slots > 0 && JVMTI(GetLocalVariableTable, frame.method, &count, &table) != 0;
    (void)fprintf(r->answer, "F.%s.%s.%s.%d.%d.%d.%d.", signature, name, descriptor, line_of(frame),
                  (modifiers & NATIVE) != 0, arguments, bare);
    if (bare) {
        read_arguments(r, depth, descriptor, (modifiers & STATIC) == 0);
    }
    for (jint i = 0; i < count; i++) {
        if (frame.location >= table[i].start_location && frame.location < table[i].start_location + table[i].length) {
            read_variable(r, depth, table[i].slot, table[i].name, table[i].signature[0]);
        }
        RELEASE(table[i].name);
        RELEASE(table[i].signature);
        RELEASE(table[i].generic_signature);
    }
    RELEASE(table);
    RELEASE(name);
    RELEASE(descriptor);
}

static void read_frame(reading *r, jint depth, jvmtiFrameInfo frame) {
    jclass type = NULL; // keeps the method loaded, should the thread run on
    char *signature = NULL;
    if (JVMTI(GetMethodDeclaringClass, frame.method, &type) != 0 ||
        JVMTI(GetClassSignature, type, &signature, NULL) != 0) {
        (void)fputs("U.", r->answer);
    } else if (r->skip_through != NULL) {
        r->skip_through = strcmp(signature, r->skip_through) == 0 ? NULL : r->skip_through;
    } else if (strchr(signature, '.') == NULL) { // only a hidden class has a dot
        read_method(r, depth, frame, signature);
    }
    RELEASE(signature);
    (*r->env)->DeleteLocalRef(r->env, type);
}

// False if the stack moved meanwhile.
static bool read_stack(reading *r) {
    static jvmtiFrameInfo frames[MAX_FRAMES + 1];
    static jvmtiFrameInfo later[MAX_FRAMES + 1];
    jint state = 0;
    jint count = 0;
    jint later_count = 0;
    if (JVMTI(GetStackTrace, r->thread, 0, MAX_FRAMES + 1, frames, &count) != 0) {
        count = 0;
    }
    JVMTI(GetThreadState, r->thread, &state);
    rewind(r->answer);
    r->used = 0;
    (void)fprintf(r->answer, "%d.%d.", state, r->still);
    for (jint depth = 0; depth < count && depth < MAX_FRAMES; depth++) {
        read_frame(r, depth, frames[depth]);
    }
    (void)fprintf(r->answer, "%s%c", count > MAX_FRAMES ? "T." : "", '\0');
    return !r->still || JVMTI(GetStackTrace, r->thread, 0, MAX_FRAMES + 1, later, &later_count) != 0 ||
           (count == later_count && memcmp(frames, later, count * sizeof *frames) == 0);
}

// Only one agent at a time can have the right to suspend, so it is given back at once.
static void read_thread(reading *r, bool is_current) {
    static const jvmtiCapabilities SUSPENSION = {.can_suspend = 1};
    // Without variables to read, nothing needs the thread to stand still.
    bool has_variables = JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_access_local_variables = 1}) == 0;
    bool may_suspend = has_variables && !is_current && JVMTI(AddCapabilities, &SUSPENSION) == 0;
    jvmtiError refusal = may_suspend ? JVMTI(SuspendThread, r->thread) : JVMTI_ERROR_NOT_AVAILABLE;
    r->still = (has_variables && is_current) || refusal == 0 || refusal == JVMTI_ERROR_THREAD_SUSPENDED;
    // A suspended carrier stops only once its virtual thread has left it, so its stack may move one more time.
    for (int reads = 1; !read_stack(r); reads++) {
        r->still = reads < MAX_READS;
    }
    if (refusal == 0) {
        JVMTI(ResumeThread, r->thread);
    }
    if (may_suspend) {
        JVMTI(RelinquishCapabilities, &SUSPENSION);
    }
}

int64_t sonde_inspect(int64_t request) {
    static const jvmtiCapabilities NEEDED = {.can_get_line_numbers = 1};
    bool able = (tool != NULL || (*java_vm)->GetEnv(java_vm, (void **)&tool, JVMTI_VERSION_21) == JNI_OK) &&
                JVMTI(AddCapabilities, &NEEDED) == 0;
    JNIEnv *env = able ? enter_jni() : NULL;
    if (env == NULL) {
        return -1;
    }
    jobject self = current_thread(env);

    char *text = NULL;
    size_t size = 0;
    reading r = {.env = env, .skip_through = (const char *)request};
    r.objects = self ? park_blocker(env, self) : NULL;
    r.answer = r.objects ? open_memstream(&text, &size) : NULL;
    jstring answer = NULL;
    if (r.answer != NULL) {
        r.thread = (*env)->GetObjectArrayElement(env, r.objects, 0);
        read_thread(&r, (*env)->IsSameObject(env, r.thread, self));
        bool whole = !ferror(r.answer);
        answer = fclose(r.answer) == 0 && whole ? (*env)->NewStringUTF(env, text) : NULL;
    }
    if (answer != NULL) {
        (*env)->SetObjectArrayElement(env, r.objects, 0, answer);
    }
    free(text);
    leave_jni(env);
    return answer != NULL ? 0 : -2;
}
