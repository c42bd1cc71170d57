// OpenJ9's extensions of JVMTI, which halt one thread where it next can stop. Not for handlers.
#pragma once

#include "jvm/jni.h"
#include "workspace.h"

// Whether the VM has all the extensions that are needed.
bool find_extensions(jvmtiEnv *taken);
// The frames of a thread, or of the caller for NULL. Returns a sonde_outcome, RING_FULL, or 0 for a thread without
// frames.
int ask_for_stack(workspace *space, jthread thread, sonde_sample *sample);
// Writes a J9Method's line table, and returns its size.
int32_t ask_for_lines(uint8_t *out, uintptr_t method);

// Each of these gives 0 or NULL if there is none.
jint state_of(jthread thread);
jthread carrier_of(jthread virtual_thread);
jthread mounted_on(jthread carrier);
int32_t ask_for_system_id(jthread thread);
jobject contended_monitor(jthread thread);
jthread find_platform_thread(JNIEnv *env, int32_t system_id);
// Puts an object's class on top of a stack, or returns false.
bool put_type_of(JNIEnv *env, workspace *space, sonde_sample *sample, jobject object);
