#include "os/signals.h"

#include <dlfcn.h>

static int own_signal; // 0 while idle

void answer_other_copy(siginfo_t *request) {
    request->si_code = LOAD(own_signal) != request->si_signo;
}

static bool is_available(int signal) {
    struct sigaction action = {.sa_handler = SIG_IGN};
    Dl_info symbol;
    siginfo_t request = {.si_signo = signal};
    if (sigaction(signal, NULL, &action) != 0 || action.sa_sigaction == NULL) {
        return action.sa_sigaction == NULL;
    }
    if (dladdr(action.sa_sigaction, &symbol) && symbol.dli_sname && strcmp(symbol.dli_sname, "sonde_on_signal") == 0) {
        action.sa_sigaction(0, &request, NULL);
    }
    return request.si_code != 0;
}

// Two users of one signal lose some of each other's, and other profilers take SIGPROF without asking.
static int find_signal(void) {
    if (is_available(SIGSTKFLT)) {
        return SIGSTKFLT;
    }
    if (is_available(SIGPWR)) {
        return SIGPWR;
    }
    // The JDK uses one of the last three.
    for (int signal = SIGRTMAX - 3; signal >= SIGRTMIN; signal--) {
        if (is_available(signal)) {
            return signal;
        }
    }
    return 0;
}

int claim_signal(signal_handler handler) {
    int signal = find_signal();
    if (signal == 0) {
        return -EBUSY;
    }
    // Go's threads run on stacks of a few kilobytes, and have an alternate stack for signals.
    struct sigaction action = {.sa_sigaction = handler, .sa_flags = SA_SIGINFO | SA_RESTART | SA_ONSTACK};
    // No other handler may interrupt a walk and never return to it, but the VM must see the faults of its reads.
    sigfillset(&action.sa_mask);
    sigdelset(&action.sa_mask, SIGSEGV);
    sigdelset(&action.sa_mask, SIGBUS);
    if (sigaction(signal, &action, NULL) != 0) {
        return -errno;
    }
    STORE(own_signal, signal);
    return signal;
}

void release_signal(void) {
    STORE(own_signal, 0);
}
