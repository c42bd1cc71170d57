// Learns of the VM's new threads without JVMTI. Not for handlers.
#pragma once

#include "os/libraries.h"

// The return address in libc under every thread's first function, once a new thread has shown it; else 0.
extern uintptr_t thread_entry;

// Has the threads that this library starts from now on open and close their own clocks. The function, unless it is
// NULL, gets each one's argument before the thread exists, or NULL if the argument is not that library's.
void hook_thread_creation(const library *creator, void (*before_start)(void *argument));
