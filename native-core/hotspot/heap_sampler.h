// Makes up for two faults of HotSpot's allocation sampler. Not for handlers.
#pragma once

#include "base.h"

void heap_sampler_set_interval(int64_t bytes);
// Takes the VM's object for a thread that is about to start, or NULL if that is out of reach.
void seed_heap_sampler(void *thread);
// These two are described in vm.h.
int64_t first_allocation(int64_t size);
int64_t bytes_before_sampling(bool carriers_only);
