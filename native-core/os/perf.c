#include "os/perf.h"

#include "os/kernel_stack.h"
#include "ring.h"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/resource.h>

enum { MAX_DESCRIPTORS = 1 << 16, TRIGGER_PERIOD = 25 * MICROSECOND };

static thread_clock *by_descriptor[MAX_DESCRIPTORS];
static int64_t descriptor_limit;
static int64_t descriptors_left;

// Sonde takes at most an eighth of what the limit allows. Descriptors are given out lowest first, so one in the upper
// half shows a program that needs the rest, and is not kept either.
void perf_begin(void) {
    kernel_buffers_begin();
    struct rlimit files = {0, 0};
    getrlimit(RLIMIT_NOFILE, &files);
    descriptor_limit = files.rlim_cur / 2 < MAX_DESCRIPTORS ? (int64_t)files.rlim_cur / 2 : MAX_DESCRIPTORS;
    descriptors_left = descriptor_limit / 4;
}

static struct perf_event_attr software_event(int event, int64_t period, bool with_kernel) {
    return (struct perf_event_attr){.size = sizeof(struct perf_event_attr),
                                    .type = PERF_TYPE_SOFTWARE,
                                    .config = event,
                                    .sample_period = period,
                                    .sample_type = with_kernel ? PERF_SAMPLE_CALLCHAIN : 0,
                                    .exclude_callchain_user = 1,
                                    .disabled = 1,
                                    .exclude_kernel = !with_kernel};
}

static int open_event(struct perf_event_attr attributes, pid_t thread, int group) {
    int descriptor = (int)syscall(SYS_perf_event_open, &attributes, thread, -1, group, PERF_FLAG_FD_CLOEXEC);
    if (descriptor < 0 && errno != ESRCH) {
        session->perf_error = errno;
    }
    return descriptor;
}

bool perf_allows(int kind) {
    int descriptor = open_event(software_event(PERF_COUNT_SW_CPU_CLOCK, SECOND, kind == SONDE_PERF), 0, -1);
    return descriptor >= 0 && close(descriptor) == 0;
}

void perf_close_event(int descriptor) {
    STORE(by_descriptor[descriptor], NULL);
    close(descriptor);
    descriptors_left++;
}

// Descriptor 0 is left to the program.
int perf_open_signalling(thread_clock *clock, struct perf_event_attr attributes, int group, int signal) {
    int descriptor = descriptors_left > 0 ? open_event(attributes, clock->owner, group) : 0;
    if (descriptor == 0 || descriptor >= descriptor_limit) {
        session->perf_error = EMFILE;
        if (descriptors_left > 0) {
            close(descriptor);
        }
        return -1;
    }
    if (descriptor < 0) {
        return -1;
    }
    descriptors_left--;
    STORE(by_descriptor[descriptor], clock);
    struct f_owner_ex owner = {F_OWNER_TID, clock->owner};
    if (fcntl(descriptor, F_SETOWN_EX, &owner) != 0 || fcntl(descriptor, F_SETSIG, signal) != 0 ||
        fcntl(descriptor, F_SETFL, O_ASYNC) != 0) {
        perf_close_event(descriptor);
        return -1;
    }
    return descriptor;
}

// It starts at a random phase, so a thread that lives for a tenth of an interval has a tenth of a chance.
bool perf_open_clock(thread_clock *clock, int kind, const clock_settings *settings) {
    clock->period = max(random_below(&clock->random, settings->interval), SHORTEST_PERIOD);
    struct perf_event_attr attributes = software_event(PERF_COUNT_SW_CPU_CLOCK, clock->period, kind == SONDE_PERF);
    clock->handle = perf_open_signalling(clock, attributes, -1, settings->signal);
    if (clock->handle < 0) {
        return false;
    }
    STORE(clock->kind, kind);
    // Never PERF_EVENT_IOC_REFRESH: Linux 6.16 to 6.17.7 stop a clock that has run out from inside its own timer, and
    // the machine deadlocks (mended by commit eb3182ef0405). The handler sets the later periods instead.
    ioctl(clock->handle, PERF_EVENT_IOC_ENABLE, 0);
    return true;
}

void perf_close_clock(thread_clock *clock) {
    unmap_kernel_buffer(clock->kernel_buffer);
    perf_close_event(clock->handle);
}

void perf_set_period(const thread_clock *clock, int64_t period) {
    ioctl(clock->handle, PERF_EVENT_IOC_PERIOD, &period);
}

// Both are blind to the kernel, so neither can cut a system call short. A clock alone would pass over code that does
// little but take page faults.
bool perf_open_triggers(thread_clock *clock, const clock_settings *settings) {
    int leader = perf_open_signalling(clock, software_event(PERF_COUNT_SW_CPU_CLOCK, TRIGGER_PERIOD, false), -1,
                                      settings->signal);
    if (leader < 0) {
        return false;
    }
    struct perf_event_attr faults = software_event(PERF_COUNT_SW_PAGE_FAULTS, 1, false);
    faults.disabled = 0; // it follows its group's leader
    clock->triggers[1] = perf_open_signalling(clock, faults, leader, settings->signal);
    STORE(clock->triggers[0], leader);
    return true;
}

void perf_close_triggers(thread_clock *clock) {
    for (int i = 1; i >= 0 && clock->triggers[0] != 0; i--) {
        if (clock->triggers[i] > 0) {
            perf_close_event(clock->triggers[i]);
        }
    }
}

void perf_enable_triggers(const thread_clock *clock, bool enabled) {
    ioctl(clock->triggers[0], enabled ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

thread_clock *perf_clock_of(int descriptor) {
    return (unsigned)descriptor < MAX_DESCRIPTORS ? LOAD(by_descriptor[descriptor]) : NULL;
}

// A sample weighs the CPU time since the last, by the thread's own clock: perf's also counts time that a hypervisor
// stole, and its signals merge while the thread is in the kernel. Reading it takes a system call, which can wait
// while the signals come one period apart.
tick perf_tick(thread_clock *clock, const clock_settings *settings, int64_t time) {
    int64_t overdue = clock->period + clock->period / 2;
    bool steady = clock->ticks % TICKS_PER_PERIOD != 0 && time - clock->last_time < overdue;
    int64_t passed = steady ? clock->period : read_clock(CLOCK_THREAD_CPUTIME_ID) - clock->accounted;
    // A signal left over from an earlier clock of this thread must not pass for the one that ends the first period.
    if (clock->ticks == 0 && passed < clock->period / 2) {
        return (tick){0, 0};
    }
    int64_t missed = passed > overdue ? passed - clock->period : 0;
    tick result = {clock->ticks == 0 ? settings->interval + missed : passed, 0};
    if (clock->kind == SONDE_PERF_USER) {
        result = (tick){result.weight - missed, missed};
    }
    clock->last_time = time;
    clock->accounted += passed;
    if (clock->ticks % TICKS_PER_PERIOD == 0) {
        // Varying the period keeps the clock out of step with the work.
        int64_t interval = settings->interval;
        clock->period = interval - interval / 8 + random_below(&clock->random, interval / 4);
        perf_set_period(clock, clock->period);
    }
    if (clock->ticks == 0 && clock->kind == SONDE_PERF) {
        // Mapped only now, since most brief threads never get this far.
        clock->kernel_buffer = map_kernel_buffer(clock->handle);
    }
    clock->ticks++;
    return result;
}
