#include "hotspot/threads.h"

enum { MAX_KEYS = 128, LARGEST_THREAD = 8192, MAX_THREADS = 1 << 22 };

static bool key_known;
static pthread_key_t thread_key;

// GetEnv reads a thread-local variable, which may call malloc. HotSpot keeps each thread under a pthread key too,
// for its own signal handlers, and reading that allocates nothing.
uintptr_t vm_thread(void) {
    return key_known ? (uintptr_t)pthread_getspecific(thread_key) : 0;
}

// A thread's JNIEnv lies inside the VM's object for it.
bool find_thread_key(const void *env) {
    uintptr_t nearest = LARGEST_THREAD;
    for (pthread_key_t key = 0; key < MAX_KEYS; key++) {
        uintptr_t distance = (uintptr_t)env - (uintptr_t)pthread_getspecific(key);
        if (distance > 0 && distance < nearest) {
            nearest = distance;
            thread_key = key;
        }
    }
    key_known = nearest < LARGEST_THREAD;
    return key_known;
}

// The VM's other threads are smaller objects; only a JavaThread holds this magic number, or the next while it exits.
bool is_java_thread(uintptr_t thread) {
    return thread != 0 && peek32(thread + vm.thread_terminated) - (uint32_t)vm.thread_alive <= 1;
}

int64_t allocated_by(uintptr_t thread) {
    if (!can(SONDE_CAN_ALLOCATION_COUNTS)) {
        return -1;
    }
    return (int64_t)(peek(thread + vm.thread_allocated) + peek(thread + vm.buffer_top) -
                     peek(thread + vm.buffer_start));
}

uintptr_t mounted_thread(uintptr_t thread) {
    if (!can(SONDE_CAN_VIRTUAL_THREADS)) {
        return 0;
    }
    uintptr_t continuation = heap_field(thread_object(thread), vm.java_thread_continuation);
    uintptr_t object = heap_field(heap_field(continuation, vm.continuation_task), vm.task_thread);
    // The JDK's own code may run other continuations, whose task is something else.
    return object != 0 && heap_field(object, vm.virtual_continuation) == continuation ? object : 0;
}

thread_list list_threads(void) {
    uintptr_t list = can(SONDE_CAN_THREAD_STATES) ? peek(vm.thread_list_at) : 0;
    uint32_t length = list == 0 ? 0 : peek32(list + vm.list_length);
    return (thread_list){peek(list + vm.list_threads), length < MAX_THREADS ? length : 0};
}

uintptr_t listed_thread(thread_list list, uint32_t index) {
    uintptr_t thread = peek(list.elements + (uintptr_t)index * WORD);
    return is_java_thread(thread) ? thread : 0;
}
