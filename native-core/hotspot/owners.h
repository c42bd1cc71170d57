// Who owns a lock. Not for handlers. Each gives a Thread object or 0, which counts only if the heap's epoch has held.
#pragma once

#include "jvm/observer.h"

uintptr_t owner_of_synchronizer(uintptr_t synchronizer);
// The function tells the monitor that an unmounted virtual thread waits for.
uintptr_t owner_of_monitor(observer *o, uintptr_t monitor, uintptr_t (*awaited)(uintptr_t virtual_thread));
