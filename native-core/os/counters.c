#include "os/counters.h"

#include "os/perf.h"

#include <sys/ioctl.h>

// An event in the kernel would signal a thread that may be about to block, and cut its system call short.
static struct perf_event_attr attributes_of(int64_t event, int64_t period) {
    return (struct perf_event_attr){.size = sizeof(struct perf_event_attr),
                                    .type = (uint32_t)(event >> 32),
                                    .config = (uint32_t)event,
                                    .sample_period = period,
                                    .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
                                    .disabled = 1,
                                    .exclude_kernel = 1,
                                    .exclude_hv = 1};
}

int64_t sonde_try_counter(int64_t event) {
    struct perf_event_attr attributes = attributes_of(event, SECOND);
    int descriptor = (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
    return descriptor < 0 ? -errno : close(descriptor);
}

// Each starts at a random phase, as a clock does.
bool open_counters(thread_clock *clock, const clock_settings *settings) {
    bool has_all = true;
    for (int i = 0; i < settings->counter_count; i++) {
        thread_counter *counter = &clock->counters[i];
        counter->period = 1 + random_below(&clock->random, settings->counters[i].period);
        struct perf_event_attr attributes = attributes_of(settings->counters[i].event, counter->period);
        int descriptor = perf_open_signalling(clock, attributes, -1, settings->signal);
        if (descriptor >= 0) {
            STORE(counter->descriptor, descriptor);
            ioctl(descriptor, PERF_EVENT_IOC_ENABLE, 0);
        } else if (read_clock(cpu_clock(clock->owner)) >= 0) {
            has_all = false;
        }
    }
    return has_all;
}

void close_counters(thread_clock *clock) {
    for (int i = 0; i < SONDE_MAX_COUNTERS; i++) {
        if (clock->counters[i].descriptor != 0) {
            perf_close_event(clock->counters[i].descriptor);
        }
    }
}

bool is_counter(const thread_clock *clock, const siginfo_t *info) {
    for (int i = 0; i < SONDE_MAX_COUNTERS && info->si_code == POLL_IN; i++) {
        if (info->si_fd != 0 && info->si_fd == LOAD(clock->counters[i].descriptor)) {
            return true;
        }
    }
    return false;
}

// Where more events are open than the processor has registers, the kernel counts each for a part of the time.
static int64_t read_count(const thread_counter *counter) {
    struct {
        int64_t value, enabled, running;
    } reading = {0, 0, 0};
    if (syscall(SYS_read, counter->descriptor, &reading, sizeof reading) != sizeof reading || reading.running == 0) {
        return counter->accounted;
    }
    return (int64_t)((double)reading.value * ((double)reading.enabled / (double)reading.running));
}

// Signals merge, and one follows each change of the period at once, so the count itself gives the weight.
int64_t counter_tick(thread_counter *counter, int64_t period, uint64_t *random) {
    int64_t passed = read_count(counter) - counter->accounted;
    if (passed < counter->period - (counter->ticks == 0 ? 0 : counter->period / 2)) {
        return 0;
    }
    int64_t weight = counter->ticks == 0 ? period + passed - counter->period : passed;
    counter->accounted += passed;
    if (counter->ticks % TICKS_PER_PERIOD == 0 && period > 1) {
        // Varying the period keeps the samples out of step with the work.
        counter->period = period - period / 4 + random_below(random, period / 4 * 2 + 1);
        ioctl(counter->descriptor, PERF_EVENT_IOC_PERIOD, &counter->period);
    }
    counter->ticks = counter->ticks == UINT32_MAX ? TICKS_PER_PERIOD : counter->ticks + 1;
    return weight;
}

void counter_sampled(thread_counter *counter) {
    counter->accounted = max(counter->accounted, read_count(counter));
}
