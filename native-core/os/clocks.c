#include "os/clocks.h"

#include "os/counters.h"
#include "os/perf.h"
#include "os/timer.h"
#include "ring.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

enum { MAX_THREAD_IDS = 1 << 22 }; // the kernel's own limit
enum { MAX_CLOCKS = UINT16_MAX - 1, EXEMPT = UINT16_MAX };

static const char THREADS[] = "/proc/self/task";

static thread_clock clocks[MAX_CLOCKS];
static uint16_t slot_of[MAX_THREAD_IDS]; // one more than the index of each thread's clock; 0 for none; or EXEMPT

// The lock guards the opening and closing of clocks. A handler needs none: while handlers run, a clock is closed
// only by its own thread, or after that thread has ended.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static clock_settings settings;
static int best_kind; // 0 where threads are signalled only on request
static bool has_triggers;
static int clocks_used;
static int first_free;
static unsigned known_threads; // those whose slot is not 0
static int denied_threads;
static int64_t time_without_clock;

int64_t sonde_cpu_time(int64_t system_id) {
    return read_clock(system_id == 0 ? CLOCK_PROCESS_CPUTIME_ID : cpu_clock((pid_t)system_id));
}

int64_t sonde_system_id(int64_t unused) {
    return current_tid();
}

// ---- In the handler ----

thread_clock *clock_of(const siginfo_t *info) {
    thread_clock *clock = NULL;
    if (info->si_code == SI_TIMER) {
        uintptr_t offset = (uintptr_t)info->si_value.sival_ptr - (uintptr_t)clocks;
        clock = offset < sizeof clocks ? &clocks[offset / sizeof *clocks] : NULL;
    } else if (info->si_code == POLL_IN) {
        clock = perf_clock_of(info->si_fd);
    }
    if (clock == NULL || LOAD(clock->owner) == 0) {
        return NULL;
    }
    // A signal can outlive its clock, whose place another thread may have by now.
    if (clock->self == 0 && clock->owner == current_tid()) {
        clock->self = (uintptr_t)pthread_self();
    }
    return clock->self == (uintptr_t)pthread_self() ? clock : NULL;
}

bool is_trigger(const thread_clock *clock, const siginfo_t *info) {
    int leader = LOAD(clock->triggers[0]);
    return info->si_code == POLL_IN && leader != 0 && (info->si_fd == leader || info->si_fd == clock->triggers[1]);
}

// In this order, a request that is made meanwhile is either answered now or triggers again.
stack_request take_request(thread_clock *clock) {
    perf_enable_triggers(clock, false);
    int64_t time = EXCHANGE(clock->request.time, 0);
    return (stack_request){time, clock->request.attempts, clock->request.was_off_cpu};
}

void renew_request(thread_clock *clock, stack_request request) {
    clock->request.attempts = request.attempts;
    clock->request.was_off_cpu = request.was_off_cpu;
    __atomic_store_n(&clock->request.time, request.time, __ATOMIC_SEQ_CST);
    perf_enable_triggers(clock, true);
}

// A thread that has read a page from a disk was waiting for that.
bool waited_for_cpu(thread_clock *clock, stack_request request) {
    struct rusage usage = {.ru_majflt = 0};
    syscall(SYS_getrusage, RUSAGE_THREAD, &usage);
    bool faulted = usage.ru_majflt != clock->major_faults;
    clock->major_faults = usage.ru_majflt;
    return request.was_off_cpu && !faulted;
}

tick clock_tick(thread_clock *clock, const siginfo_t *info, int64_t time) {
    int kind = LOAD(clock->kind);
    if (kind == 0 || (kind == SONDE_TIMER) != (info->si_code == SI_TIMER)) {
        return (tick){0, 0};
    }
    tick due = kind == SONDE_TIMER ? timer_tick(clock, &settings, info) : perf_tick(clock, &settings, time);
    if (clock->ticks == UINT32_MAX) {
        clock->ticks = TICKS_PER_PERIOD;
    }
    clock->owed.weight += due.weight;
    clock->owed.hidden += due.hidden;
    if (clock->owed.weight <= clock->rest) {
        return (tick){0, 0};
    }
    due = clock->owed;
    clock->owed = (tick){0, 0};
    return due;
}

// The clock runs on during a sample. If samples took a whole period, the thread would do nothing else ever again.
void clock_sampled(thread_clock *clock, int64_t nanos) {
    enum { SAMPLE_SHARE = 4 };
    clock->rest = 0;
    if (nanos * SAMPLE_SHARE > settings.interval) {
        // The thread may only have lost its processor.
        int64_t cost = clock->kind == SONDE_TIMER ? nanos : read_clock(CLOCK_THREAD_CPUTIME_ID) - clock->accounted;
        clock->rest = min(cost, settings.kernel_tick) * SAMPLE_SHARE;
    }
}

const clock_settings *clocks_settings(void) {
    return &settings;
}

bool is_exempt(pid_t thread) {
    return slot_of[thread & (MAX_THREAD_IDS - 1)] == EXEMPT;
}

// ---- Under the lock ----

static void set_slot(pid_t thread, int slot) {
    ADD(known_threads, (slot != 0) - (slot_of[thread] != 0));
    slot_of[thread] = (uint16_t)slot;
}

static thread_clock *clock_for(pid_t thread) {
    int slot = (unsigned)thread < MAX_THREAD_IDS ? slot_of[thread] : EXEMPT;
    return slot == 0 || slot == EXEMPT ? NULL : &clocks[slot - 1];
}

static bool arm(thread_clock *clock, bool is_running) {
    bool by_perf = best_kind == SONDE_PERF || best_kind == SONDE_PERF_USER;
    bool armed =
        (by_perf && perf_open_clock(clock, best_kind, &settings)) || timer_open_clock(clock, &settings, is_running);
    session->clock_kinds |= clock->kind;
    return armed;
}

static void open_clock(pid_t thread) {
    if ((unsigned)thread >= MAX_THREAD_IDS || slot_of[thread] != 0) {
        return;
    }
    while (first_free < clocks_used && clocks[first_free].owner != 0) {
        first_free++;
    }
    int64_t used = read_clock(cpu_clock(thread));
    if (first_free == MAX_CLOCKS || used < 0) {
        return;
    }
    thread_clock *clock = &clocks[first_free];
    *clock = (thread_clock){.accounted = used, .random = mix(now(), thread)};
    STORE(clock->owner, thread);
    set_slot(thread, first_free + 1);
    clocks_used += first_free == clocks_used;
    clock->denied = best_kind != 0 && !arm(clock, false);
    ADD(denied_threads, clock->denied);
    ADD(session->uncounted_threads, !open_counters(clock, &settings));
}

// Otherwise a thread gets one only when it is asked for its stack.
static bool all_need_clocks(void) {
    return best_kind != 0 || settings.counter_count != 0;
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

static void close_clock(thread_clock *clock) {
    if (clock->denied) {
        count_as_lost(clock);
        ADD(denied_threads, -1);
    }
    set_slot(clock->owner, 0);
    __atomic_store_n(&clock->owner, 0, __ATOMIC_SEQ_CST);
    perf_close_triggers(clock);
    close_counters(clock);
    if (clock->kind == SONDE_TIMER) {
        timer_close_clock(clock);
    } else if (clock->kind != 0) {
        perf_close_clock(clock);
    }
    first_free = (int)min(first_free, clock - clocks);
}

static void close_clock_of(pid_t thread) {
    thread_clock *clock = clock_for(thread);
    if (clock != NULL) {
        close_clock(clock);
    }
}

static int find_threads(void) {
    DIR *threads = opendir(THREADS);
    if (threads == NULL) {
        return -errno;
    }
    // NOLINTNEXTLINE(concurrency-mt-unsafe): the stream is this call's own
    for (struct dirent *entry = readdir(threads); entry != NULL; entry = readdir(threads)) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread > 0) {
            open_clock(thread);
        }
    }
    closedir(threads);
    return 0;
}

// Without the kernel's time, perf would leave out system calls and page faults. Timers see them, so they are the
// better choice wherever they are fine enough.
static int choose_kind(bool perf_is_safe) {
    if (session->interval == 0) {
        return has_triggers || session->fallback_interval == 0 ? 0 : SONDE_TIMER;
    }
    if (perf_is_safe && perf_allows(SONDE_PERF)) {
        return SONDE_PERF;
    }
    bool too_coarse = settings.interval < settings.kernel_tick;
    return perf_is_safe && too_coarse && perf_allows(SONDE_PERF_USER) ? SONDE_PERF_USER : SONDE_TIMER;
}

static void settle(int signal) {
    struct timespec resolution = {0, 0};
    clock_getres(CLOCK_MONOTONIC_COARSE, &resolution);
    // When a real-time signal's queue is full, perf sends SIGIO instead, which ends the process.
    session->perf_error = signal >= SIGRTMIN ? EBUSY : 0;
    bool perf_is_safe = signal < SIGRTMIN && !session->timers_only;
    has_triggers = session->fallback_interval != 0 && perf_is_safe && perf_allows(SONDE_PERF_USER);
    session->clock_kinds = has_triggers ? SONDE_TRIGGERS : 0;
    settings.kernel_tick = resolution.tv_nsec;
    settings.interval = session->interval;
    if (session->fallback_interval != 0 && (session->interval == 0 || !has_triggers)) {
        settings.interval =
            session->interval == 0 ? session->fallback_interval : min(session->interval, session->fallback_interval);
    }
    best_kind = choose_kind(perf_is_safe);
    settings.counter_count = signal < SIGRTMIN ? (int)min(session->counter_count, SONDE_MAX_COUNTERS) : 0;
    for (int i = 0; i < settings.counter_count; i++) {
        settings.counters[i].event = ((const int64_t(*)[2])session->counters)[i][0];
        settings.counters[i].period = ((const int64_t(*)[2])session->counters)[i][1];
    }
    perf_begin();
    timers_begin();
    STORE(settings.signal, signal);
}

// ---- Taking the lock ----

int clocks_start(int signal) {
    pthread_mutex_lock(&lock);
    settle(signal);
    int result = all_need_clocks() ? find_threads() : 0;
    if (settings.counter_count != session->counter_count) {
        result = -EBUSY;
    } else if (result == 0 && best_kind != 0 && (session->clock_kinds & ~SONDE_TRIGGERS) == 0) {
        result = errno != 0 ? -errno : -EAGAIN;
    }
    pthread_mutex_unlock(&lock);
    return result;
}

void clocks_stop(void) {
    pthread_mutex_lock(&lock);
    STORE(settings.signal, 0);
    for (int i = 0; i < clocks_used; i++) {
        if (clocks[i].owner != 0) {
            close_clock(&clocks[i]);
        }
    }
    clocks_used = 0;
    pthread_mutex_unlock(&lock);
}

// A thread that cannot have triggers answers at its clock's next tick.
void request_stack(pid_t thread, bool is_in_java) {
    enum { ATTEMPTS_IN_JAVA = 8 };
    // One that is ending may have no id any more. To the kernel 0 is the caller, and to a clock it means free.
    if (thread <= 0) {
        return;
    }
    int64_t used = read_clock(cpu_clock(thread));
    stack_request request = {now(), is_in_java ? ATTEMPTS_IN_JAVA : 0, read_clock(cpu_clock(thread)) == used};
    pthread_mutex_lock(&lock);
    if (settings.signal != 0 && has_triggers) {
        open_clock(thread);
        thread_clock *clock = clock_for(thread);
        if (clock != NULL && (clock->triggers[0] != 0 || perf_open_triggers(clock, &settings))) {
            renew_request(clock, request);
        } else if (clock != NULL && clock->kind == 0 && !clock->denied) {
            arm(clock, true);
        }
    }
    pthread_mutex_unlock(&lock);
}

// Each denied thread that has run gets a clock after all, while any are left.
int64_t sonde_time_without_clock(int64_t unused) {
    if (LOAD(denied_threads) > 0) {
        pthread_mutex_lock(&lock);
        for (thread_clock *clock = clocks; clock < clocks + clocks_used; clock++) {
            if (clock->owner != 0 && clock->denied && count_as_lost(clock) && arm(clock, true)) {
                clock->denied = false;
                ADD(denied_threads, -1);
            }
        }
        pthread_mutex_unlock(&lock);
    }
    return LOAD(time_without_clock);
}

static void check_clock(thread_clock *clock) {
    int64_t used = read_clock(cpu_clock(clock->owner));
    bool by_perf = clock->kind == SONDE_PERF || clock->kind == SONDE_PERF_USER;
    if (used < 0) {
        close_clock(clock);
    } else if (by_perf && LOAD(clock->ticks) == 0 && used - clock->accounted > 2 * settings.interval) {
        // The thread blocks the signal, and would be interrupted at its short first period for ever.
        perf_set_period(clock, settings.interval);
    }
}

// The folder's links count the threads. Only if as many came as went does the count miss them for a while.
static bool knows_all_threads(void) {
    struct stat folder;
    return syscall(SYS_newfstatat, AT_FDCWD, THREADS, &folder, 0) == 0 && folder.st_nlink == LOAD(known_threads) + 2;
}

void clocks_find_threads(void) {
    enum { CHECKED_AT_ONCE = 64, MAX_SKIPPED = 20 };
    static int next;
    static int skipped;
    sonde_time_without_clock(0);
    skipped++;
    if (skipped < MAX_SKIPPED && knows_all_threads()) {
        return;
    }
    skipped = 0;
    pthread_mutex_lock(&lock);
    if (settings.signal != 0 && all_need_clocks()) {
        find_threads();
    }
    // Most threads close their own clock. The others are looked for a few at a time.
    for (int i = 0; i < CHECKED_AT_ONCE && i < clocks_used; i++) {
        next = (next + 1) % clocks_used;
        if (clocks[next].owner != 0) {
            check_clock(&clocks[next]);
        }
    }
    pthread_mutex_unlock(&lock);
}

static void renew_own_clock(bool open) {
    if (LOAD(settings.signal) == 0) {
        return;
    }
    pid_t self = current_tid();
    pthread_mutex_lock(&lock);
    close_clock_of(self); // for a new thread, that of an ended one with the same id
    if (open && settings.signal != 0 && all_need_clocks()) {
        open_clock(self);
    }
    pthread_mutex_unlock(&lock);
}

bool clock_thread_began(void) {
    renew_own_clock(true);
    return LOAD(settings.signal) != 0;
}

void clock_thread_ends(void) {
    renew_own_clock(false);
}

int64_t sonde_exempt(int64_t exempt) {
    pid_t self = current_tid();
    pthread_mutex_lock(&lock);
    close_clock_of(self);
    set_slot(self, exempt != 0 ? EXEMPT : 0);
    pthread_mutex_unlock(&lock);
    return 0;
}
