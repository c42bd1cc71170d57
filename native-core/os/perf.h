// perf's software events. Those functions that open or close run under the lock of clocks.c.
#pragma once

#include "os/thread_clock.h"

#include <linux/perf_event.h>

// Settles how many descriptors may be taken.
void perf_begin(void);
// Whether this sonde_clock_kind can be opened. If not, the session has the reason.
bool perf_allows(int kind);

// Returns the descriptor of an event that signals the clock's thread, or -1.
int perf_open_signalling(thread_clock *clock, struct perf_event_attr attributes, int group, int signal);
void perf_close_event(int descriptor);

bool perf_open_clock(thread_clock *clock, int kind, const clock_settings *settings);
void perf_close_clock(thread_clock *clock);
void perf_set_period(const thread_clock *clock, int64_t period);

// Two events that signal the thread within microseconds of its running in user mode, but only while they are enabled.
bool perf_open_triggers(thread_clock *clock, const clock_settings *settings);
void perf_close_triggers(thread_clock *clock);
void perf_enable_triggers(const thread_clock *clock, bool enabled);

// In the handler.
thread_clock *perf_clock_of(int descriptor);
tick perf_tick(thread_clock *clock, const clock_settings *settings, int64_t time);
