// Finds the VM that loaded the core: its library, its JNI and its threads.
#include "host.h"
#include "x86_64.h"

#include <link.h>
#include <sys/uio.h>

enum { MOST_KEYS = 128, LARGEST_THREAD = 8192 };

JavaVM *java_vm;
bool on_openj9;
static pid_t own_process;
static bool key_known;
static pthread_key_t thread_key;

uintptr_t loaded_symbol(const char *library_name, const char *name) {
    void *library = dlopen(library_name, RTLD_LAZY | RTLD_NOLOAD);
    uintptr_t address = (uintptr_t)dlsym(library, name); // without a library, all are searched
    if (library != NULL) {
        dlclose(library);
    }
    return address;
}

int64_t sonde_vm_symbol(int64_t name) {
    return (int64_t)loaded_symbol("libjvm.so", (const char *)name);
}

bool read_own_memory(void *to, uintptr_t from, size_t size) {
    struct iovec here = {to, size};
    struct iovec there = {(void *)from, size};
    return syscall(SYS_process_vm_readv, own_process, &here, 1UL, &there, 1UL, 0UL) == (long)size;
}

static int visit_library(struct dl_phdr_info *info, size_t size, void *result) {
    uintptr_t inside = ((vm_library *)result)->text_start;
    vm_library library = {.base = info->dlpi_addr};
    for (int i = 0; i < info->dlpi_phnum; i++) {
        const Elf64_Phdr *segment = &info->dlpi_phdr[i];
        uintptr_t start = info->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && inside - start < segment->p_memsz) {
            library.text_start = start;
            library.text_end = start + segment->p_memsz;
            library.constants_start = library.constants_start == 0 ? start : library.constants_start;
        } else if (segment->p_type == PT_LOAD && segment->p_flags == PF_R) {
            library.constants_start = library.text_start == 0 ? start : library.text_end;
        } else if (segment->p_type == PT_LOAD && (segment->p_flags & PF_W) != 0) {
            library.data_start = library.data_start == 0 ? start : library.data_start;
            library.initialised_end = start + segment->p_filesz;
            library.data_end = start + segment->p_memsz;
        } else if (segment->p_type == PT_GNU_RELRO) {
            library.frozen_start = start;
            library.frozen_end = start + segment->p_memsz;
        } else if (segment->p_type == PT_DYNAMIC) {
            library.dynamic = (const void *)start;
        }
    }
    if (library.text_start == 0 || library.dynamic == NULL) {
        return 0;
    }
    *(vm_library *)result = library;
    return 1;
}

bool find_library(vm_library *library, uintptr_t inside) {
    library->text_start = inside;
    return dl_iterate_phdr(visit_library, library) == 1;
}

bool find_vm_library(vm_library *library) {
    return find_library(library, loaded_symbol("libjvm.so", "JNI_GetCreatedJavaVMs"));
}

// GetEnv reads a thread-local variable, which may call malloc. HotSpot keeps each thread under a pthread key too,
// for its own signal handlers, and reading that allocates nothing.
uintptr_t vm_thread(void) {
    return key_known ? (uintptr_t)pthread_getspecific(thread_key) : 0;
}

// A thread's JNIEnv lies inside the VM's object for it.
static void find_thread_key(const JNIEnv *env) {
    uintptr_t nearest = LARGEST_THREAD;
    for (pthread_key_t key = 0; key < MOST_KEYS; key++) {
        uintptr_t distance = (uintptr_t)env - (uintptr_t)pthread_getspecific(key);
        if (distance > 0 && distance < nearest) {
            nearest = distance;
            thread_key = key;
        }
    }
    key_known = nearest < LARGEST_THREAD;
}

JNIEnv *current_env(void) {
    JNIEnv *env = NULL;
    return java_vm != NULL && (*java_vm)->GetEnv(java_vm, (void **)&env, JNI_VERSION_21) == JNI_OK ? env : NULL;
}

JNIEnv *enter_jni(void) {
    JNIEnv *env = current_env();
    return env != NULL && (*env)->PushLocalFrame(env, 16) == JNI_OK ? env : NULL;
}

void leave_jni(JNIEnv *env) {
    (*env)->ExceptionClear(env);
    (*env)->PopLocalFrame(env, NULL);
}

jobject current_thread(JNIEnv *env) {
    jclass type = (*env)->FindClass(env, "java/lang/Thread");
    jmethodID current = type ? (*env)->GetStaticMethodID(env, type, "currentThread", "()Ljava/lang/Thread;") : NULL;
    jobject self = current ? (*env)->CallStaticObjectMethod(env, type, current) : NULL;
    return (*env)->ExceptionCheck(env) ? NULL : self;
}

jobject park_blocker(JNIEnv *env, jobject thread) {
    jclass type = (*env)->FindClass(env, "java/lang/Thread");
    jfieldID field = type ? (*env)->GetFieldID(env, type, "parkBlocker", "Ljava/lang/Object;") : NULL;
    return field ? (*env)->GetObjectField(env, thread, field) : NULL;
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

static int read_changes(struct dl_phdr_info *info, size_t size, void *changes) {
    *(int64_t *)changes = (int64_t)(info->dlpi_adds + info->dlpi_subs);
    return 1;
}

int64_t sonde_library_changes(int64_t unused) {
    int64_t changes = unused;
    dl_iterate_phdr(read_changes, &changes);
    return changes;
}

static bool is_data(const vm_library *library, uintptr_t address, size_t size) {
    return address % WORD == 0 && address >= library->data_start && address + size <= library->data_end;
}

// A JavaVM points at a table of three empty slots and five functions.
static bool is_java_vm(const vm_library *library, uintptr_t address) {
    const uintptr_t *table = address != 0 && is_data(library, address, WORD) ? *(const uintptr_t **)address : NULL;
    bool fits = table != NULL && is_data(library, (uintptr_t)table, sizeof(struct JNIInvokeInterface_));
    for (int i = 0; fits && i < 8; i++) {
        fits = i < 3 ? table[i] == 0 : table[i] >= library->text_start && table[i] < library->text_end;
    }
    return fits;
}

static JavaVM *find_java_vm(void) {
    enum { LONGEST_FUNCTION = 256 };
    uintptr_t list = (uintptr_t)sonde_vm_symbol((int64_t) "JNI_GetCreatedJavaVMs");
    JavaVM *found = NULL;
    jsize count = 0;
    if (list != 0 && ((jint(*)(JavaVM **, jsize, jsize *))list)(&found, 1, &count) == JNI_OK && count == 1) {
        return found;
    }
    // While an agent starts, HotSpot does not yet admit to existing. The function's code shows what it will answer.
    vm_library library;
    bool readable = list != 0 && find_vm_library(&library);
    for (uintptr_t code = list; readable && code < list + LONGEST_FUNCTION; code++) {
        uintptr_t address = address_loaded_by((const uint8_t *)code);
        if (is_java_vm(&library, address)) {
            return (JavaVM *)address;
        }
    }
    return NULL;
}

int64_t sonde_attach(int64_t unused) {
    on_openj9 = java_vm != NULL ? on_openj9 : loaded_symbol(OPENJ9_THREADS, "omrthread_create") != 0;
    java_vm = java_vm != NULL ? java_vm : find_java_vm();
    JNIEnv *env = enter_jni();
    if (env == NULL) {
        return -1;
    }
    own_process = getpid();
    if (!on_openj9) {
        find_thread_key(env);
        find_safe_fetch();
    }
    lend_lookup(env);
    leave_jni(env);
    return key_known || on_openj9 ? 0 : -1;
}
