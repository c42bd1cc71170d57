// HotSpot's JavaThread.
#pragma once

#include "jvm/heap.h"

// Not for handlers. Takes the calling thread's JNIEnv, and returns whether vm_thread will work.
bool find_thread_key(const void *env);
// The VM's own object for the calling thread, or 0.
uintptr_t vm_thread(void);

bool is_java_thread(uintptr_t thread);
// The object of the virtual thread that is mounted on it, or 0.
uintptr_t mounted_thread(uintptr_t thread);
// The bytes that it has allocated in its life, or -1.
int64_t allocated_by(uintptr_t thread);

static inline bool is_in_java(uintptr_t thread) {
    return peek32(thread + vm.thread_state) == vm.state_in_java;
}

static inline uintptr_t thread_object(uintptr_t thread) {
    return heap_handle(thread + vm.thread_object);
}

static inline pid_t system_id_of(uintptr_t thread) {
    return (pid_t)peek32(peek(thread + vm.thread_system) + vm.system_id);
}

// The VM's list of all. It makes a new one for each change and frees the old, so an element may be anything.
typedef struct {
    uintptr_t elements;
    uint32_t length;
} thread_list;

thread_list list_threads(void);
// 0 unless it is a JavaThread.
uintptr_t listed_thread(thread_list list, uint32_t index);
