// The VM's own interfaces, for the files that call JNI or JVMTI.
#ifndef HOST_H
#define HOST_H

#include "core.h"

#include <jni.h>

extern JavaVM *java_vm;

// NULL on a thread that the VM does not know.
JNIEnv *current_env(void);
// A downcall has no frame for JNI's local references. These two give it one, and drop any exception.
JNIEnv *enter_jni(void);
void leave_jni(JNIEnv *env);

// A downcall cannot pass objects, so they travel through the calling Thread object. NULL after an exception.
jobject current_thread(JNIEnv *env);

#endif
