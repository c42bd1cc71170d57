#include "jvm/jni.h"

JavaVM *java_vm;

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

// Any call of JNI that enters the VM waits for a safepoint to end.
void wait_for_vm(void) {
    JNIEnv *env = current_env();
    if (env != NULL) {
        (*env)->ExceptionCheck(env);
    }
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
