// The VM's own interfaces, JNI and JVMTI. Not for handlers.
#pragma once

#include "base.h"

#include <jvmti.h>

// Calls a function of the JVMTI environment that is named tool where this stands.
#define JVMTI(name, ...) (*tool)->name(tool, __VA_ARGS__)
#define RELEASE(memory) JVMTI(Deallocate, (unsigned char *)(memory))

extern JavaVM *java_vm; // NULL until sonde_attach

// NULL on a thread that the VM does not know.
JNIEnv *current_env(void);
// A downcall has no frame for JNI's local references. These two give it one, and drop any exception.
JNIEnv *enter_jni(void);
void leave_jni(JNIEnv *env);
// Returns once no safepoint is in progress.
void wait_for_vm(void);

// A downcall cannot pass objects, so they travel through the calling Thread object. NULL after an exception.
jobject current_thread(JNIEnv *env);
jobject park_blocker(JNIEnv *env, jobject thread);
