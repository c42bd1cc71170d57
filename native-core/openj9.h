// What the files that serve OpenJ9 share.
#pragma once

#include "host.h"
#include "hotspot.h"

// ---- openj9.c ----

// When the last pause ended, by CLOCK_MONOTONIC.
extern int64_t openj9_resumed;

// Keeps collections, and so the unloading of classes, from beginning until openj9_release. The caller must not wait
// for the VM meanwhile. Fails if one has begun since heap_epoch gave this number.
bool openj9_hold(uint64_t epoch);
void openj9_release(void);
// Turns the method ids in a sample's frames into named methods. Returns false if the ring is full. Only while holding.
bool openj9_name(workspace *space, const sonde_sample *sample);
// Notes the outermost frame of a stack that is sure to be whole.
void openj9_learn_entry(const ASGCT_CallFrame *outermost);
void openj9_probe(workspace *space);
// In the handler. Walks the Java frames if it may and can, else the native ones. Returns the thread's JNIEnv or 0,
// and says whether its stack should be asked for again.
uintptr_t openj9_walk(workspace *space, ucontext_t *context, sonde_sample *sample, bool *again);

// ---- cooperative.c ----

// Whether the VM has all the extensions that are needed.
bool find_extensions(jvmtiEnv *taken);
// The frames of a thread, or of the caller for NULL, where it next can stop. Returns a sonde_outcome or RING_FULL.
int ask_for_stack(workspace *space, jthread thread, sonde_sample *sample);
// In the handler. Hands the workspace and its sample over to sonde_retake, unless too many are waiting.
bool retake_later(workspace *space);
int64_t observe_cooperatively(workspace *space, const sonde_observation *request);
// The size of the line table that it wrote, as for sonde_describe.
int32_t openj9_lines(uint8_t *out, uintptr_t method);

// ---- asgct.c ----

int32_t append_lines(jvmtiEnv *tool, uint8_t *out, jmethodID method);
