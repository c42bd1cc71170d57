package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Native;
import dev.sonde.testing.Samples;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.Tag;

/** A signal ends these calls early, and a caller that tries again with the same time limit waits too long. */
@Tag("long")
class BlockingCallsIT {
    @Forked
    void aThreadInASelectOrATimedReadIsSampledWithoutEverBeingWoken() {
        LongUnaryOperator wakings = Native.of("""
                #include <errno.h>
                #include <sys/epoll.h>
                #include <sys/resource.h>
                #include <sys/select.h>
                #include <sys/socket.h>
                #include <unistd.h>
                static long sleeps(void) {
                    struct rusage usage;
                    getrusage(RUSAGE_THREAD, &usage);
                    return usage.ru_nvcsw;
                }
                long wakings(long millis) {
                    int pair[2], poller = epoll_create1(0);
                    struct epoll_event event;
                    struct timeval limit = {0, millis * 1000};
                    socketpair(AF_UNIX, SOCK_STREAM, 0, pair);
                    setsockopt(pair[0], SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
                    long before = sleeps();
                    // A CPU sample may fall on the very way into a call. Each is tried again, as programs do.
                    while (read(pair[0], &event, 1) < 0 && errno == EINTR);
                    while (epoll_wait(poller, &event, 1, millis) < 0);
                    while (select(0, 0, 0, 0, &limit) < 0);
                    return sleeps() - before;
                }
                """).function("wakings");
        var _ = wakings.applyAsLong(1);
        long[] woken = {0};

        try (var _ = Sonde.start(Samples.FAST)) {
            Profile wall = Sonde.profile(Settings.parse("wall:1ms"), () -> woken[0] = wakings.applyAsLong(200));

            assertThat(wall.total()).isGreaterThan(300_000_000);
        }
        assertThat(woken[0]).isBetween(3L, 12L);
    }
}
