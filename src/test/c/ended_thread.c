// Asks for the stack of a thread that has no id any more, and prints how many descriptors that leaves open.
#include "os/clocks.c"
#include "os/counters.c"
#include "os/kernel_stack.c"
#include "os/perf.c"
#include "os/timer.c"

#include <stdio.h>

sonde_session *session = &(sonde_session){.interval = SECOND, .fallback_interval = SECOND};

static int descriptors(void) {
    int count = 0;
    for (int descriptor = 0; descriptor < 256; descriptor++) {
        count += fcntl(descriptor, F_GETFD) >= 0;
    }
    return count;
}

int main(void) {
    int before = descriptors();
    int result = clocks_start(SIGURG); // ignored by default
    request_stack(0, false);
    clocks_stop();
    printf("start=%d left=%d\n", result, descriptors() - before);
}
