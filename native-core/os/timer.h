// POSIX CPU timers. Those functions that open or close run under the lock of clocks.c.
#pragma once

#include "os/thread_clock.h"

void timers_begin(void);
// Half of the timers that may be taken are kept for threads that are known to run, since most of thousands never do.
bool timer_open_clock(thread_clock *clock, const clock_settings *settings, bool is_running);
void timer_close_clock(const thread_clock *clock);

// In the handler.
tick timer_tick(thread_clock *clock, const clock_settings *settings, const siginfo_t *info);
