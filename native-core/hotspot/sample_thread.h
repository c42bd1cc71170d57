// One look at one thread, from another. Not for handlers.
#pragma once

#include "jvm/observer.h"

// The candidate's Thread object, or 0. Only while the heap can be read.
uintptr_t object_of(const candidate *chosen);
// Whether the thread seems to wait for a monitor, or for one of the observer's classes of lock.
bool seems_to_wait(const observer *o, uintptr_t object);
// Writes the candidate's sample, if it has one. Returns false if a collection got in the way.
bool observe(observer *o, const candidate *chosen);
// Writes a platform thread's frames without reading the heap, and returns whether it did.
bool observe_in_pause(observer *o, uintptr_t thread);
// Keeps the rest of the tick from observing the thread of this id.
void note_observed(observer *o, uint64_t id);
