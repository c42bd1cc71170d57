// A CPU clock for each thread, which signals that thread: perf's software clock where it is allowed, else a POSIX
// timer. A clock starts at a random phase, so a thread that lives for a tenth of an interval has a tenth of a chance.
#include "core.h"

#include <dirent.h>
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum {
    MOST_CLOCKS = UINT16_MAX - 1,
    EXEMPT = UINT16_MAX,
    MOST_DESCRIPTORS = 1 << 16,
    SECOND = 1000000000,
    SHORTEST_PERIOD = 50000, // a clock's first period repeats until its thread has taken a signal
    TICKS_PER_PERIOD = 16    // changing a period costs as much as a sample, so it is not done for each
};

static const char THREADS[] = "/proc/self/task";

static thread_clock clocks[MOST_CLOCKS];
static thread_clock *by_descriptor[MOST_DESCRIPTORS];
static uint16_t slot_of[MOST_THREAD_IDS]; // one more than the index of each thread's clock; 0 for none; or EXEMPT

// The lock guards the opening and closing of clocks. A handler needs none: while handlers run, a clock is closed
// only by its own thread, or after that thread has ended.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int clocks_used;
static int first_free;
static unsigned known_threads; // those whose slot is not 0
static int without_clock;
static int64_t time_without_clock;
static int clock_signal; // 0 while stopped
static int best_kind;
// Descriptors and timers are the program's too, so Sonde takes only a part of what the limits allow.
static rlim_t descriptor_limit;
static int64_t descriptors_left;
static int64_t timer_budget; // -1 until a timer is wanted
static int64_t timers_used;
static int64_t interval;
static int64_t kernel_tick;

// How the kernel names another thread's CPU clock.
static clockid_t cpu_clock(pid_t thread) {
    return (clockid_t)(~(unsigned)thread << 3 | 6);
}

int64_t sonde_cpu_time(int64_t system_id) {
    return read_clock(system_id == 0 ? CLOCK_PROCESS_CPUTIME_ID : cpu_clock((pid_t)system_id));
}

int64_t sonde_system_id(int64_t unused) {
    return syscall(SYS_gettid);
}

static int64_t random_below(thread_clock *clock, int64_t bound) {
    clock->random = mix(clock->random, 0x5851F42D4C957F2DU);
    return (int64_t)(mix(clock->random, 1) % (uint64_t)bound);
}

// ---- perf ----

static int open_event(pid_t thread, int kind, int64_t period) {
    struct perf_event_attr attributes = {.size = sizeof attributes,
                                         .type = PERF_TYPE_SOFTWARE,
                                         .config = PERF_COUNT_SW_CPU_CLOCK,
                                         .sample_period = period,
                                         .sample_type = kind == SONDE_PERF ? PERF_SAMPLE_CALLCHAIN : 0,
                                         .exclude_callchain_user = 1,
                                         .disabled = 1,
                                         .exclude_kernel = kind == SONDE_PERF_USER};
    return (int)syscall(SYS_perf_event_open, &attributes, thread, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

static bool open_perf(thread_clock *clock) {
    if (descriptors_left == 0) {
        session->perf_error = EMFILE;
        return false;
    }
    int64_t phase = random_below(clock, interval);
    clock->period = phase > SHORTEST_PERIOD ? phase : SHORTEST_PERIOD;
    int descriptor = open_event(clock->owner, best_kind, clock->period);
    if (descriptor < 0 || (rlim_t)descriptor >= descriptor_limit) {
        if (descriptor >= 0) {
            session->perf_error = EMFILE;
            close(descriptor);
        } else if (errno != ESRCH) {
            session->perf_error = errno;
        }
        return false;
    }
    clock->kind = best_kind;
    clock->handle = descriptor;
    STORE(by_descriptor[descriptor], clock);
    // Never PERF_EVENT_IOC_REFRESH: Linux 6.16 to 6.17.7 stop a clock that has run out from inside its own timer, and
    // the machine deadlocks (mended by commit eb3182ef0405). The handler sets the later periods instead.
    struct f_owner_ex owner = {F_OWNER_TID, clock->owner};
    if (fcntl(descriptor, F_SETOWN_EX, &owner) == 0 && fcntl(descriptor, F_SETSIG, clock_signal) == 0 &&
        fcntl(descriptor, F_SETFL, O_ASYNC) == 0 && ioctl(descriptor, PERF_EVENT_IOC_ENABLE, 0) == 0) {
        descriptors_left--;
        return true;
    }
    STORE(by_descriptor[descriptor], NULL);
    close(descriptor);
    return false;
}

// A sample weighs the CPU time since the last, by the thread's own clock: perf's also counts time that a hypervisor
// stole, and its signals merge while the thread is in the kernel. Reading it takes a system call, which can wait
// while the signals come one period apart.
static tick perf_tick(thread_clock *clock, int64_t time) {
    bool steady = clock->ticks % TICKS_PER_PERIOD != 0 && time - clock->last_time < clock->period + clock->period / 2;
    int64_t now = steady ? clock->accounted + clock->period : read_clock(CLOCK_THREAD_CPUTIME_ID);
    clock->last_time = time;
    int64_t passed = now - clock->accounted;
    int64_t missed = passed > clock->period + clock->period / 2 ? passed - clock->period : 0;
    tick result = {clock->ticks == 0 ? interval + missed : passed, 0};
    if (clock->kind == SONDE_PERF_USER) {
        result = (tick){result.weight - missed, missed};
    }
    clock->accounted = now;
    if (clock->ticks % TICKS_PER_PERIOD == 0) {
        // Varying the period keeps the clock out of step with the work.
        clock->period = interval - interval / 8 + random_below(clock, interval / 4);
        ioctl(clock->handle, PERF_EVENT_IOC_PERIOD, &clock->period);
    }
    if (clock->ticks == 0) {
        // Mapped only now, since most brief threads never get this far.
        clock->kernel_buffer = clock->kind == SONDE_PERF ? map_kernel_buffer(clock->handle) : NULL;
    }
    return result;
}

// ---- POSIX timers, by system call: before glibc 2.34 their functions are not in libc ----

static bool set_timer(const thread_clock *clock, int64_t first, int64_t period) {
    struct itimerspec times = {{period / SECOND, period % SECOND}, {first / SECOND, first % SECOND}};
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

// Half of the budget is kept for threads that have shown that they run, since most of thousands never do.
static bool may_take_timer(bool runs) {
    if (timer_budget < 0) {
        timer_budget = unqueued_signals() / 4;
    }
    errno = EAGAIN;
    return timers_used < (runs ? timer_budget : timer_budget / 2);
}

static bool open_timer(thread_clock *clock) {
    // The kernel's struct sigevent, whose thread field has no portable name.
    struct {
        void *value;
        int signal, how, thread, padding[11];
    } event = {clock, clock_signal, SIGEV_THREAD_ID, clock->owner, {0}};
    clock->kind = SONDE_TIMER;
    if (syscall(SYS_timer_create, cpu_clock(clock->owner), &event, &clock->handle) != 0) {
        return false;
    }
    // Far enough ahead not to have passed by the time it is set, which would signal the thread at once.
    if (!set_timer(clock, SHORTEST_PERIOD, 0)) {
        syscall(SYS_timer_delete, clock->handle);
        return false;
    }
    timers_used++;
    return true;
}

// These timers are noticed only at the kernel's tick. The first tick that finds a thread running stands for a whole
// tick of work, however young the thread: that makes up for the brief threads that no tick finds.
static tick timer_tick(thread_clock *clock, const siginfo_t *info) {
    if (clock->ticks == 0) {
        int64_t credit = random_below(clock, interval) + kernel_tick;
        set_timer(clock, interval - credit % interval, interval);
        return (tick){credit / interval * interval, 0};
    }
    if (clock->ticks % TICKS_PER_PERIOD == 0 && interval > kernel_tick) {
        set_timer(clock, 1 + random_below(clock, interval), interval);
    }
    return (tick){(1 + (int64_t)info->si_overrun) * interval, 0};
}

// ---- In the handler ----

thread_clock *clock_of(const siginfo_t *info) {
    thread_clock *clock = NULL;
    if (info->si_code == SI_TIMER) {
        uintptr_t offset = (uintptr_t)info->si_value.sival_ptr - (uintptr_t)clocks;
        clock = offset < sizeof clocks ? &clocks[offset / sizeof *clocks] : NULL;
    } else if (info->si_code == POLL_IN && (unsigned)info->si_fd < MOST_DESCRIPTORS) {
        clock = LOAD(by_descriptor[info->si_fd]);
    }
    if (clock == NULL || LOAD(clock->owner) == 0 || clock->kind == 0 ||
        (clock->kind == SONDE_TIMER) != (info->si_code == SI_TIMER)) {
        return NULL;
    }
    // A signal can outlive its clock, whose place another thread may have by now.
    if (clock->self == 0 && clock->owner == sonde_system_id(0)) {
        clock->self = (uintptr_t)pthread_self();
    }
    return clock->self == (uintptr_t)pthread_self() ? clock : NULL;
}

tick clock_tick(thread_clock *clock, const siginfo_t *info, int64_t time) {
    // A signal left over from an earlier clock of this thread must not pass for the one that ends the first period.
    if (clock->kind != SONDE_TIMER && clock->ticks == 0 &&
        read_clock(CLOCK_THREAD_CPUTIME_ID) - clock->accounted < clock->period / 2) {
        return (tick){0, 0};
    }
    tick result = clock->kind == SONDE_TIMER ? timer_tick(clock, info) : perf_tick(clock, time);
    clock->ticks = clock->ticks == UINT32_MAX ? TICKS_PER_PERIOD : clock->ticks + 1;
    clock->owed = (tick){clock->owed.weight + result.weight, clock->owed.hidden + result.hidden};
    if (clock->owed.weight <= clock->rest) {
        return (tick){0, 0};
    }
    result = clock->owed;
    clock->owed = (tick){0, 0};
    return result;
}

// The clock runs on during a sample. If samples took a whole period, the thread would do nothing else ever again.
void clock_sampled(thread_clock *clock, int64_t nanos) {
    enum { SAMPLE_SHARE = 4 };
    bool slow = nanos * SAMPLE_SHARE > interval;
    // The thread may only have lost its processor.
    int64_t cost = slow && clock->kind != SONDE_TIMER ? read_clock(CLOCK_THREAD_CPUTIME_ID) - clock->accounted : nanos;
    clock->rest = slow ? (cost < kernel_tick ? cost : kernel_tick) * SAMPLE_SHARE : 0;
}

// ---- Under the lock ----

static bool is_known(pid_t thread) {
    return thread >= MOST_THREAD_IDS || slot_of[thread] != 0;
}

static void set_slot(pid_t thread, int slot) {
    ADD(known_threads, (slot != 0) - (slot_of[thread] != 0));
    slot_of[thread] = (uint16_t)slot;
}

static bool arm(thread_clock *clock, bool runs) {
    if ((best_kind != SONDE_TIMER && open_perf(clock)) || (may_take_timer(runs) && open_timer(clock))) {
        session->clock_kinds |= clock->kind;
        return true;
    }
    clock->kind = 0;
    return false;
}

static void open_clock(pid_t thread) {
    while (first_free < clocks_used && clocks[first_free].owner != 0) {
        first_free++;
    }
    int64_t used = read_clock(cpu_clock(thread));
    if (first_free == MOST_CLOCKS || is_known(thread) || used < 0) {
        return;
    }
    thread_clock *clock = &clocks[first_free];
    *clock = (thread_clock){.accounted = used, .random = mix(read_clock(CLOCK_MONOTONIC), thread)};
    STORE(clock->owner, thread);
    set_slot(thread, first_free + 1);
    clocks_used += first_free == clocks_used;
    ADD(without_clock, !arm(clock, false));
}

// Returns whether the thread has run since this was last done.
static bool count_as_lost(thread_clock *clock) {
    int64_t passed = read_clock(cpu_clock(clock->owner)) - clock->accounted;
    if (passed <= 0) {
        return false;
    }
    clock->accounted += passed;
    ADD(time_without_clock, passed);
    return true;
}

static void close_clock(int index) {
    thread_clock *clock = &clocks[index];
    if (clock->kind == 0) {
        count_as_lost(clock);
    }
    set_slot(clock->owner, 0);
    __atomic_store_n(&clock->owner, 0, __ATOMIC_SEQ_CST);
    if (clock->kind == 0) {
        ADD(without_clock, -1);
    } else if (clock->kind == SONDE_TIMER) {
        syscall(SYS_timer_delete, clock->handle);
        timers_used--;
    } else {
        STORE(by_descriptor[clock->handle], NULL);
        unmap_kernel_buffer(clock->kernel_buffer);
        close(clock->handle);
        descriptors_left++;
    }
    first_free = index < first_free ? index : first_free;
}

static void close_clock_of(pid_t thread) {
    if (slot_of[thread] != 0 && slot_of[thread] != EXEMPT) {
        close_clock(slot_of[thread] - 1);
    }
}

// Counts the time of the threads that have no clock, and gives one to each that runs, while any are left.
static void tend_threads_without_clock(void) {
    for (int i = 0; i < clocks_used && without_clock > 0; i++) {
        if (clocks[i].owner != 0 && clocks[i].kind == 0 && count_as_lost(&clocks[i]) && arm(&clocks[i], true)) {
            ADD(without_clock, -1);
        }
    }
}

int64_t sonde_time_without_clock(int64_t unused) {
    if (LOAD(without_clock) > 0) {
        pthread_mutex_lock(&lock);
        tend_threads_without_clock();
        pthread_mutex_unlock(&lock);
    }
    return LOAD(time_without_clock);
}

static int find_threads(void) {
    DIR *threads = opendir(THREADS);
    if (threads == NULL) {
        return -errno;
    }
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this call's own
    for (struct dirent *entry; (entry = readdir(threads)) != NULL;) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0 && !is_known(thread)) {
            open_clock(thread);
        }
    }
    closedir(threads);
    return 0;
}

// Without the kernel's time, perf would leave out system calls and page faults. Timers see them, so they are the
// better choice wherever they are fine enough.
static int choose_kind(int signal) {
    // When a real-time signal's queue is full, perf sends SIGIO instead, which ends the process.
    if (signal >= SIGRTMIN) {
        session->perf_error = EBUSY;
        return SONDE_TIMER;
    }
    const int kinds[] = {SONDE_PERF, SONDE_PERF_USER};
    int tried = interval < kernel_tick || session->user_only ? 2 : 1;
    for (int i = session->user_only ? 1 : 0; i < tried && !session->timers_only; i++) {
        int descriptor = open_event(0, kinds[i], interval);
        if (descriptor >= 0) {
            close(descriptor);
            return kinds[i];
        }
        session->perf_error = errno;
    }
    return SONDE_TIMER;
}

int clocks_start(int signal) {
    struct timespec resolution = {0, 0};
    struct rlimit files = {0, 0};
    clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
    getrlimit(RLIMIT_NOFILE, &files);
    pthread_mutex_lock(&lock);
    // Descriptors are given out lowest first, so a high one shows a program that needs the rest.
    descriptor_limit = files.rlim_cur / 2 < MOST_DESCRIPTORS ? files.rlim_cur / 2 : MOST_DESCRIPTORS;
    descriptors_left = (int64_t)descriptor_limit / 4;
    timer_budget = -1;
    kernel_tick = resolution.tv_nsec;
    interval = session->interval;
    session->clock_kinds = 0;
    session->perf_error = 0;
    best_kind = choose_kind(signal);
    STORE(clock_signal, signal);
    int result = find_threads();
    if (result == 0 && session->clock_kinds == 0) {
        result = errno != 0 ? -errno : -EAGAIN;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

void clocks_stop(void) {
    pthread_mutex_lock(&lock);
    STORE(clock_signal, 0);
    for (int i = 0; i < clocks_used; i++) {
        if (clocks[i].owner != 0) {
            close_clock(i);
        }
    }
    clocks_used = 0;
    pthread_mutex_unlock(&lock);
}

static void check_clock(int index) {
    const thread_clock *clock = &clocks[index];
    int64_t used = read_clock(cpu_clock(clock->owner));
    if (used < 0) {
        close_clock(index);
    } else if ((clock->kind & (SONDE_PERF | SONDE_PERF_USER)) != 0 && LOAD(clock->ticks) == 0 &&
               used - clock->accounted > 2 * interval) {
        // The thread blocks the signal, and would be interrupted at its short first period for ever.
        ioctl(clock->handle, PERF_EVENT_IOC_PERIOD, &interval);
    }
}

int64_t sonde_find_threads(int64_t unused) {
    enum { CHECKED_AT_ONCE = 64, MOST_SKIPPED = 20 };
    static int next;
    static int skipped;
    sonde_time_without_clock(0);
    // The folder's links count the threads. Only if as many came as went does the count miss them for a while.
    struct stat folder;
    if (syscall(SYS_newfstatat, AT_FDCWD, THREADS, &folder, 0) == 0 && folder.st_nlink == LOAD(known_threads) + 2 &&
        ++skipped < MOST_SKIPPED) {
        return 0;
    }
    skipped = 0;
    pthread_mutex_lock(&lock);
    int result = clock_signal == 0 ? 0 : find_threads();
    // Most threads close their own clock. The others are looked for a few at a time.
    for (int i = 0; i < CHECKED_AT_ONCE && i < clocks_used; i++) {
        next = (next + 1) % clocks_used;
        if (clocks[next].owner != 0) {
            check_clock(next);
        }
    }
    pthread_mutex_unlock(&lock);
    return result;
}

static void renew_own_clock(bool open) {
    if (LOAD(clock_signal) == 0) {
        return;
    }
    pid_t self = (pid_t)sonde_system_id(0);
    pthread_mutex_lock(&lock);
    close_clock_of(self); // at a birth, that of an ended thread with the same id
    if (open && clock_signal != 0) {
        open_clock(self);
    }
    pthread_mutex_unlock(&lock);
}

int64_t sonde_exempt(int64_t exempt) {
    pid_t self = (pid_t)sonde_system_id(0);
    pthread_mutex_lock(&lock);
    close_clock_of(self);
    set_slot(self, exempt != 0 ? EXEMPT : 0);
    exempt_allocations(self, exempt != 0);
    pthread_mutex_unlock(&lock);
    return 0;
}

bool clock_thread_began(void) {
    renew_own_clock(true);
    return LOAD(clock_signal) != 0;
}

void clock_thread_ends(void) {
    renew_own_clock(false);
}
