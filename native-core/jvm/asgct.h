#pragma once

#include "jvm/jni.h"

// In the handler, on a thread that the VM knows: for any other, GetEnv could allocate a thread-local variable. Returns
// a sonde_outcome or one of AsyncGetCallTrace's codes.
int asgct_walk(void *context, ASGCT_CallFrame *frames, int limit, int *count);
// Writes the names and lines of one of its methods after the record, or returns false. Not for handlers.
bool asgct_describe(sonde_method *record, jmethodID method);
// Writes a method's line table as pairs of 32-bit index and line, and returns its size.
int32_t append_lines(jvmtiEnv *tool, uint8_t *out, jmethodID method);
