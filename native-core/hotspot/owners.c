#include "hotspot/owners.h"

#include "hotspot/threads.h"

// What a monitor holds in place of an owner. It is anonymous from when a waiter has made the monitor until the owner,
// who took the lock without one, finds out. Meanwhile the object is on the owner's lock stack.
enum { NO_OWNER = 0, ANONYMOUS = 1, BEING_DEFLATED = 2, LOCK_STACK_SLOTS = 8 };

uintptr_t owner_of_synchronizer(uintptr_t synchronizer) {
    return can(SONDE_CAN_LOCK_OWNERS) ? heap_field(synchronizer, vm.synchronizer_owner) : 0;
}

// The top of a lock stack is an offset from the thread's own address.
static bool has_on_lock_stack(uintptr_t thread, uintptr_t object) {
    int64_t end = min(peek32(thread + vm.lock_stack_top), vm.lock_stack_start + (int64_t)LOCK_STACK_SLOTS * WORD);
    for (int64_t at = vm.lock_stack_start; at < end; at += WORD) {
        if (peek(thread + at) == object) {
            return true;
        }
    }
    return false;
}

static uintptr_t running_on(uintptr_t thread) {
    uintptr_t mounted = mounted_thread(thread);
    return mounted != 0 ? mounted : thread_object(thread);
}

static bool owns(uintptr_t thread, uintptr_t owner, uintptr_t object) {
    if (owner == ANONYMOUS) {
        return has_on_lock_stack(thread, object);
    }
    if (vm.owner_is_id == 0) {
        return thread == owner || peek(thread + vm.thread_stack_base) - owner <= peek(thread + vm.thread_stack_size);
    }
    return vm.thread_owner_id >= 0 ? peek(thread + vm.thread_owner_id) == owner
                                   : peek(running_on(thread) + vm.java_thread_id) == owner;
}

// A virtual thread that unmounts takes its lock stack along, to the first words of its chunk, below its frames.
static bool has_in_chunk(uintptr_t virtual_thread, uintptr_t object) {
    enum { FRAME_HEADER_WORDS = 2 };
    uintptr_t chunk = heap_field(heap_field(virtual_thread, vm.virtual_continuation), vm.continuation_tail);
    int64_t free_words = chunk == 0 ? 0 : (int64_t)peek32(chunk + vm.chunk_sp) - FRAME_HEADER_WORDS;
    for (int64_t i = 0; i < min(free_words, LOCK_STACK_SLOTS); i++) {
        int64_t offset = vm.chunk_start + i * WORD;
        if (peek(chunk + offset) == object || heap_field(chunk, offset) == object) {
            return true;
        }
    }
    return false;
}

// Those words may also be left from earlier frames, so a thread counts only if no other fits.
static uintptr_t unmounted_owner(observer *o, uintptr_t monitor, uintptr_t owner, uintptr_t (*awaited)(uintptr_t)) {
    o->request.owners_wanted = now();
    uintptr_t object = heap_handle(monitor + vm.monitor_object);
    uintptr_t subjects = heap_field(thread_object(vm_thread()), vm.java_thread_blocker);
    uintptr_t found = 0;
    for (int64_t i = o->request.virtual_end; i < o->request.owners_end; i++) {
        uintptr_t thread = heap_element(subjects, (uint32_t)i);
        if (owner != ANONYMOUS && peek(thread + vm.java_thread_id) == owner) {
            return thread;
        }
        if (owner == ANONYMOUS && can(SONDE_CAN_FROZEN_FRAMES) && heap_field(thread, vm.virtual_carrier) == 0 &&
            has_in_chunk(thread, object) && awaited(thread) != monitor) {
            if (found != 0) {
                return 0;
            }
            found = thread;
        }
    }
    return found;
}

uintptr_t owner_of_monitor(observer *o, uintptr_t monitor, uintptr_t (*awaited)(uintptr_t virtual_thread)) {
    uintptr_t owner = can(SONDE_CAN_LOCK_OWNERS) && monitor != 0 ? peek(monitor + vm.monitor_owner) : NO_OWNER;
    if (owner == NO_OWNER || owner == BEING_DEFLATED) {
        return 0;
    }
    uintptr_t object = heap_handle(monitor + vm.monitor_object);
    thread_list list = list_threads();
    for (uint32_t i = 0; i < list.length; i++) {
        uintptr_t thread = listed_thread(list, i);
        if (thread != 0 && owns(thread, owner, object)) {
            return running_on(thread);
        }
    }
    // Until JDK 23, a virtual thread that owns a monitor stays mounted.
    return vm.owner_is_id != 0 && can(SONDE_CAN_VIRTUAL_THREADS) ? unmounted_owner(o, monitor, owner, awaited) : 0;
}
