// By system call, since before glibc 2.34 the functions of timers are not in libc.
#include "os/timer.h"

#include <fcntl.h>
#include <sys/resource.h>

static int64_t timer_budget; // -1 until a timer is wanted
static int64_t timers_used;

void timers_begin(void) {
    timer_budget = -1;
}

static bool set_timer(const thread_clock *clock, int64_t first, int64_t period) {
    struct itimerspec times = {to_timespec(period), to_timespec(first)};
    return syscall(SYS_timer_settime, clock->handle, 0, &times, NULL) == 0;
}

// Each timer holds one of the signals that RLIMIT_SIGPENDING lets the user's processes have queued. Once those are gone
// the JDK cannot signal a thread out of a blocking read.
static int64_t unqueued_signals(void) {
    char status[4096] = {0};
    int file = open("/proc/self/status", O_RDONLY | O_CLOEXEC);
    const char *field = read(file, status, sizeof status - 1) > 0 ? strstr(status, "SigQ:") : NULL;
    close(file);
    int64_t queued = field == NULL ? 0 : strtol(field + strlen("SigQ:"), NULL, 10);
    struct rlimit signals = {0, 0};
    getrlimit(RLIMIT_SIGPENDING, &signals);
    int64_t limit = signals.rlim_cur < INT32_MAX ? (int64_t)signals.rlim_cur : INT32_MAX;
    return limit > queued ? limit - queued : 0;
}

bool timer_open_clock(thread_clock *clock, const clock_settings *settings, bool is_running) {
    if (timer_budget < 0) {
        timer_budget = unqueued_signals() / 4;
    }
    if (timers_used >= (is_running ? timer_budget : timer_budget / 2)) {
        errno = EAGAIN;
        return false;
    }
    // The kernel's struct sigevent, whose thread field has no portable name.
    struct {
        void *value;
        int signal, how, thread, padding[11];
    } event = {clock, settings->signal, SIGEV_THREAD_ID, clock->owner, {0}};
    if (syscall(SYS_timer_create, cpu_clock(clock->owner), &event, &clock->handle) != 0) {
        return false;
    }
    STORE(clock->kind, SONDE_TIMER);
    // Far enough ahead not to have passed by the time it is set, which would signal the thread at once.
    if (!set_timer(clock, SHORTEST_PERIOD, 0)) {
        STORE(clock->kind, 0);
        syscall(SYS_timer_delete, clock->handle);
        return false;
    }
    timers_used++;
    return true;
}

void timer_close_clock(const thread_clock *clock) {
    syscall(SYS_timer_delete, clock->handle);
    timers_used--;
}

// These timers are noticed only at the kernel's tick. The first tick that finds a thread running stands for a whole
// tick of work, however young the thread: that makes up for the brief threads that no tick finds.
tick timer_tick(thread_clock *clock, const clock_settings *settings, const siginfo_t *info) {
    int64_t interval = settings->interval;
    unsigned earlier = clock->ticks++;
    if (earlier == 0) {
        int64_t credit = random_below(&clock->random, interval) + settings->kernel_tick;
        set_timer(clock, interval - credit % interval, interval);
        return (tick){credit / interval * interval, 0};
    }
    if (earlier % TICKS_PER_PERIOD == 0 && interval > settings->kernel_tick) {
        set_timer(clock, 1 + random_below(&clock->random, interval), interval);
    }
    return (tick){(1 + (int64_t)info->si_overrun) * interval, 0};
}
