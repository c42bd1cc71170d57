// Finds the VM that loaded the core.
#include "arch/machine.h"
#include "hotspot/hotspot.h"
#include "openj9/openj9.h"
#include "os/libraries.h"
#include "ring.h"

int64_t sonde_vm_symbol(int64_t name) {
    return (int64_t)loaded_symbol("libjvm.so", (const char *)name);
}

// JNI may read any field. With this one, Java can do the rest without opening a module to the whole class path.
static void lend_lookup(JNIEnv *env) {
    static const char TYPE[] = "Ljava/lang/invoke/MethodHandles$Lookup;";
    jclass lookups = (*env)->FindClass(env, "java/lang/invoke/MethodHandles$Lookup");
    jfieldID field = lookups ? (*env)->GetStaticFieldID(env, lookups, "IMPL_LOOKUP", TYPE) : NULL;
    jobject self = field ? current_thread(env) : NULL;
    jmethodID accept =
        self ? (*env)->GetMethodID(env, (*env)->GetObjectClass(env, self), "accept", "(Ljava/lang/Object;)V") : NULL;
    if (accept != NULL) {
        (*env)->CallVoidMethod(env, self, accept, (*env)->GetStaticObjectField(env, lookups, field));
    }
}

static bool is_data(const library *jvm, uintptr_t address, size_t size) {
    return address % WORD == 0 && address >= jvm->data_start && address + size <= jvm->data_end;
}

// A JavaVM points at a table of three empty slots and five functions.
static bool is_java_vm(const library *jvm, uintptr_t address) {
    const uintptr_t *table = address != 0 && is_data(jvm, address, WORD) ? *(const uintptr_t **)address : NULL;
    bool fits = table != NULL && is_data(jvm, (uintptr_t)table, sizeof(struct JNIInvokeInterface_));
    for (int i = 0; fits && i < 8; i++) {
        fits = i < 3 ? table[i] == 0 : table[i] >= jvm->text_start && table[i] < jvm->text_end;
    }
    return fits;
}

static JavaVM *find_java_vm(void) {
    enum { LONGEST_FUNCTION = 256 };
    uintptr_t list = loaded_symbol("libjvm.so", "JNI_GetCreatedJavaVMs");
    JavaVM *found = NULL;
    jsize count = 0;
    if (list != 0 && ((jint(*)(JavaVM **, jsize, jsize *))list)(&found, 1, &count) == JNI_OK && count == 1) {
        return found;
    }
    // While an agent starts, HotSpot does not yet admit to existing. The function's code shows what it will answer.
    library jvm;
    bool readable = list != 0 && find_library(&jvm, list);
    for (uintptr_t code = list; readable && code < list + LONGEST_FUNCTION; code++) {
        uintptr_t address = address_loaded_by(list, code);
        if (is_java_vm(&jvm, address)) {
            return (JavaVM *)address;
        }
    }
    return NULL;
}

int64_t sonde_attach(int64_t unused) {
    if (java_vm == NULL) {
        running_vm = is_openj9() ? &OPENJ9 : &HOTSPOT;
        java_vm = find_java_vm();
        find_link_map();
    }
    JNIEnv *env = enter_jni();
    if (env == NULL) {
        return -1;
    }
    bool served = running_vm->attach(env);
    lend_lookup(env);
    leave_jni(env);
    return served ? 0 : -1;
}

int64_t sonde_describe(int64_t method_id) {
    return running_vm->describe((sonde_method *)session->description, method_id) ? 0 : -1;
}
