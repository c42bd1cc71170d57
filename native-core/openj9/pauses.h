// OpenJ9's method ids dangle once their class is unloaded, so a walk holds collections off until it has copied the
// names.
#pragma once

#include "jvm/jni.h"

// Listens for collections, and has heap_epoch follow them. Not for handlers.
bool watch_pauses(jvmtiEnv *tool);
void describe_pauses(sonde_vm *layout);

// Keeps collections, and so the unloading of classes, from beginning until release_collections. The caller must not
// wait for the VM meanwhile. Fails if one has begun since heap_epoch gave this number.
bool hold_collections(uint64_t epoch);
void release_collections(void);
// When the last pause ended, by CLOCK_MONOTONIC.
int64_t last_resumed(void);
bool vm_has_ended(void);
