// The least that any sampler costs: an agent that has perf signal the main thread, and does nothing in the handler.
// Its option is the interval in nanoseconds.
#include <fcntl.h>
#include <jni.h>
#include <linux/perf_event.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

static void ignore(int signal) {}

JNIEXPORT jint Agent_OnLoad(JavaVM *vm, char *options, void *reserved) {
    struct perf_event_attr clock = {.size = sizeof clock,
                                    .type = PERF_TYPE_SOFTWARE,
                                    .config = PERF_COUNT_SW_CPU_CLOCK,
                                    .sample_period = strtol(options, NULL, 10)};
    struct sigaction action = {.sa_handler = ignore, .sa_flags = SA_RESTART};
    struct f_owner_ex owner = {F_OWNER_TID, (pid_t)syscall(SYS_gettid)};
    int event = (int)syscall(SYS_perf_event_open, &clock, 0, -1, -1, 0);
    return event < 0 || sigaction(SIGPROF, &action, NULL) != 0 || fcntl(event, F_SETOWN_EX, &owner) != 0 ||
           fcntl(event, F_SETSIG, SIGPROF) != 0 || fcntl(event, F_SETFL, O_ASYNC) != 0;
}
