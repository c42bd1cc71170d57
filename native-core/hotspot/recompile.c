// Has the VM discard the compiled code of one method, so that the JIT compiles it again.
//
// JVMTI can do that only by retransforming a class, which slows virtual threads for good and leaves a running loop
// of that class in the interpreter until it ends. HotSpot's own tests have a function that does just this one thing,
// in every build. It is not exported, but a table for RegisterNatives holds it beside its name and signature.
#include "hotspot/libjvm.h"
#include "jvm/jni.h"
#include "os/memory.h"

typedef jint (*discarder)(JNIEnv *env, jobject unused, jobject method, jboolean on_stack_replacement);

// Most words that are tried point at code, which is not read, so that it need not be paged in.
static bool is_text(const library *jvm, const char *at, const char *text) {
    uintptr_t address = (uintptr_t)at;
    char found[64] = {0};
    if (address >= jvm->constants_start && address < jvm->data_start) {
        peek_bytes(found, address, strlen(text) + 1);
    }
    return strcmp(found, text) == 0;
}

static discarder find_discarder(void) {
    library jvm;
    if (!find_libjvm(&jvm)) {
        return NULL;
    }
    for (uintptr_t at = jvm.data_start & -8UL; at + sizeof(JNINativeMethod) <= jvm.initialised_end; at += 8) {
        const JNINativeMethod *entry = (const JNINativeMethod *)at;
        uintptr_t function = (uintptr_t)entry->fnPtr;
        if (function >= jvm.text_start && function < jvm.text_end && is_text(&jvm, entry->name, "deoptimizeMethod0") &&
            is_text(&jvm, entry->signature, "(Ljava/lang/reflect/Executable;Z)I")) {
            return (discarder)function;
        }
    }
    return NULL;
}

// ToReflectedMethod would have the program's class loaders find the types of the parameters. The VM reads only two
// fields of a Method, the class and the method's place in it, so the places are tried in turn.
static jobject reflect(JNIEnv *env, jclass type, const char *name) {
    const char *descriptor = name + strlen(name) + 1;
    jmethodID wanted = (*env)->GetMethodID(env, type, name, descriptor);
    if (wanted == NULL) {
        (*env)->ExceptionClear(env);
        wanted = (*env)->GetStaticMethodID(env, type, name, descriptor);
    }
    jclass methods = wanted ? (*env)->FindClass(env, "java/lang/reflect/Method") : NULL;
    jfieldID owner = methods ? (*env)->GetFieldID(env, methods, "clazz", "Ljava/lang/Class;") : NULL;
    jfieldID place = owner ? (*env)->GetFieldID(env, methods, "slot", "I") : NULL;
    jobject method = place ? (*env)->AllocObject(env, methods) : NULL;
    if (method == NULL) {
        return NULL;
    }
    (*env)->SetObjectField(env, method, owner, type);
    for (jint slot = 0; slot <= UINT16_MAX; slot++) {
        (*env)->SetIntField(env, method, place, slot);
        jmethodID found = (*env)->FromReflectedMethod(env, method);
        if (found == wanted || found == NULL) {
            return found == wanted ? method : NULL;
        }
    }
    return NULL;
}

int64_t sonde_recompile(int64_t name_and_descriptor) {
    static discarder discard;
    discard = discard != NULL ? discard : find_discarder();
    JNIEnv *env = discard != NULL ? enter_jni() : NULL;
    if (env == NULL) {
        return -1;
    }
    jobject self = current_thread(env);
    jmethodID get =
        self ? (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "get", "()Ljava/lang/Object;") : NULL;
    jclass type = get ? (*env)->CallObjectMethod(env, self, get) : NULL;
    jobject method = (*env)->ExceptionCheck(env) ? NULL : reflect(env, type, (const char *)name_and_descriptor);
    int64_t discarded = 0;
    for (jboolean loop = JNI_FALSE; loop <= JNI_TRUE && method != NULL && !(*env)->ExceptionCheck(env); loop++) {
        discarded += discard(env, NULL, method, loop);
    }
    leave_jni(env);
    return discarded;
}
