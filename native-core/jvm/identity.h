#pragma once

#include "jvm/heap.h"
#include "workspace.h"

// Fills in the id of this Thread object, and writes its name and labels to the workspace; or returns false.
bool identify(workspace *space, uintptr_t object, uint64_t epoch, sonde_sample *sample);
// The same for the calling thread. Where the heap cannot be read, it gives the system's name and the last id: of the
// platform thread, or of the virtual thread that it carried.
void identify_caller(workspace *space, uintptr_t object, uint64_t epoch, int64_t last_ids[2], sonde_sample *sample);

// Only a platform thread has a FieldHolder.
static inline bool is_virtual_thread(uintptr_t object) {
    return object != 0 && heap_field(object, vm.java_thread_holder) == 0;
}
