// The core as a native agent: -agentpath:libsonde.so=locals,alloc,start=JAR=OPTIONS, each part being optional.
//
// "start" does what -javaagent and --enable-native-access would. Those two flags change the module graph, and the VM
// then refuses an AOT cache or a CDS archive that was made without them.
#include "jvm/jni.h"

static char *jar;
static const char *jar_options;

// On a JDK that lacks these fields, Sonde gets the usual warning.
static void enable_native_access(JNIEnv *env, jclass modules, jobject module) {
    jfieldID enabled = (*env)->GetFieldID(env, modules, "enableNativeAccess", "Z");
    jfieldID all_unnamed =
        enabled ? (*env)->GetStaticFieldID(env, modules, "ALL_UNNAMED_MODULE", "Ljava/lang/Module;") : NULL;
    if (all_unnamed != NULL) {
        (*env)->SetBooleanField(env, (*env)->GetStaticObjectField(env, modules, all_unnamed), enabled, JNI_TRUE);
        (*env)->SetBooleanField(env, module, enabled, JNI_TRUE);
    }
    (*env)->ExceptionClear(env);
}

// Outside any Java frame, FindClass asks the system class loader.
static void JNICALL start_agent(jvmtiEnv *tool, JNIEnv *env, jthread thread) {
    jclass entry = JVMTI(AddToSystemClassLoaderSearch, jar) == 0 ? (*env)->FindClass(env, "dev/sonde/cli/Main") : NULL;
    jmethodID premain = entry ? (*env)->GetStaticMethodID(env, entry, "premain", "(Ljava/lang/String;)V") : NULL;
    jstring options = premain ? (*env)->NewStringUTF(env, jar_options) : NULL;
    if (options != NULL) {
        jobject module = (*env)->GetModule(env, entry);
        enable_native_access(env, (*env)->GetObjectClass(env, module), module);
        (*env)->CallStaticVoidMethod(env, entry, premain, options);
    }
    if (options == NULL || (*env)->ExceptionCheck(env)) {
        (*env)->ExceptionDescribe(env);
        (void)fprintf(stderr, "sonde: The agent in %s did not start.\n", jar);
    }
}

static bool start_with_vm(jvmtiEnv *tool, const char *argument) {
    jar = strdup(argument);
    char *end = jar == NULL ? NULL : strchr(jar, '=');
    if (end == NULL) {
        return false;
    }
    *end = '\0';
    jar_options = end + 1;
    jvmtiEventCallbacks callbacks = {.VMInit = start_agent};
    return JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks) == 0 &&
           JVMTI(SetEventNotificationMode, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL) == 0;
}

// A VM grants local variables, and OpenJ9 allocation samples, later only if some agent asked at start-up. Only one at a
// time can sample allocations, so that right is given back; OpenJ9 keeps the event available.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    static const jvmtiCapabilities SAMPLING = {.can_generate_sampled_object_alloc_events = 1};
    static const char START[] = "start=";
    const char *wanted = options != NULL && *options != '\0' ? options : "locals";
    const char *start = strstr(wanted, START);
    size_t length = start != NULL ? (size_t)(start - wanted) : strlen(wanted);
    bool locals = memmem(wanted, length, "locals", strlen("locals")) != NULL;
    bool alloc = memmem(wanted, length, "alloc", strlen("alloc")) != NULL;
    jvmtiEnv *tool = NULL;
    if ((*vm)->GetEnv(vm, (void **)&tool, JVMTI_VERSION_21) != JNI_OK) {
        return JNI_OK;
    }
    if (start != NULL ? !start_with_vm(tool, start + strlen(START)) : !locals && !alloc) {
        (void)fprintf(stderr, "sonde: -agentpath takes =locals, =alloc or =locals,alloc, not =%s.\n", wanted);
        return JNI_ERR;
    }
    if (locals) {
        JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_access_local_variables = 1});
    }
    if (alloc && JVMTI(AddCapabilities, &SAMPLING) == 0) {
        JVMTI(RelinquishCapabilities, &SAMPLING);
    }
    return JNI_OK;
}
