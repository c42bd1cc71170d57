// perf's events other than its clock, counted for each thread in user mode.
#pragma once

#include "os/thread_clock.h"

// Under the lock of clocks.c. Returns false if the thread lives and must do without one of them.
bool open_counters(thread_clock *clock, const clock_settings *settings);
void close_counters(thread_clock *clock);

// In the handler.
bool is_counter(const thread_clock *clock, const siginfo_t *info);
// How many events a sample must stand for; 0 if none is due.
int64_t counter_tick(thread_counter *counter, int64_t period, uint64_t *random);
// Leaves out the events that taking the sample has caused.
void counter_sampled(thread_counter *counter);
