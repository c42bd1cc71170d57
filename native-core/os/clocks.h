// All threads' clocks: perf's software clock where it is allowed, else a POSIX timer.
#pragma once

#include "os/thread_clock.h"

// ---- In the handler ----

// The calling thread's clock, if that is what sent the signal.
thread_clock *clock_of(const siginfo_t *info);
// Whether the signal answers a stack_request, and is no tick.
bool is_trigger(const thread_clock *clock, const siginfo_t *info);
// Ends the request, and returns it. Its time is 0 if there was none.
stack_request take_request(thread_clock *clock);
void renew_request(thread_clock *clock, stack_request request);
// Whether the thread waited for a processor from the request until now.
bool waited_for_cpu(thread_clock *clock, stack_request request);
// What a sample must weigh; 0 if none is due.
tick clock_tick(thread_clock *clock, const siginfo_t *info, int64_t time);
// Tells the clock how long its sample took, by the wall clock.
void clock_sampled(thread_clock *clock, int64_t nanos);
const clock_settings *clocks_settings(void);

// ---- Not for handlers ----

int clocks_start(int signal);
void clocks_stop(void);
// Gives a clock to each thread that the VM did not start, and takes them from ended threads.
void clocks_find_threads(void);
bool clock_thread_began(void); // whether clocks are running
void clock_thread_ends(void);
// Has the thread write a sample of itself, as soon as can be done without cutting a system call short.
void request_stack(pid_t thread, bool is_in_java);
// Whether it is one of Sonde's own threads.
bool is_exempt(pid_t thread);
