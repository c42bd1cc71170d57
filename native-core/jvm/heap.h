#pragma once

#include "jvm/layout.h"

// A collection that pauses may move objects while a thread runs native code. What was read from the heap counts
// only if heap_epoch gave the same number, other than 0, before and after.
uint64_t heap_epoch(void);
// Where the object that a field, or one of the VM's handles, refers to is now; or 0.
uintptr_t heap_field(uintptr_t object, int64_t offset);
uintptr_t heap_handle(uintptr_t handle);
uintptr_t heap_element(uintptr_t array, uint32_t index);
