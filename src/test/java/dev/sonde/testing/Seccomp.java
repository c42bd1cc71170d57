package dev.sonde.testing;

import static org.assertj.core.api.Assertions.assertThat;

/** Filters the system calls of a forked JVM, as a container's runtime does. */
public final class Seccomp {
    private Seccomp() {}

    /** The rules begin with the call's number loaded. What falls through them is allowed. */
    public static void install(String rules) {
        Native filter = Native.of("""
                #include <errno.h>
                #include <linux/filter.h>
                #include <linux/perf_event.h>
                #include <linux/seccomp.h>
                #include <stddef.h>
                #include <sys/prctl.h>
                #include <sys/syscall.h>
                #include <unistd.h>
                long install(long unused) {
                    struct sock_filter rules[] = {
                        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
                        %s,
                        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
                    struct sock_fprog filter = {sizeof rules / sizeof *rules, rules};
                    prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
                    return syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter);
                }
                """.formatted(rules));
        assertThat(filter.call("install", 0)).isZero();
    }

    public static void denyPerf() {
        install("""
                BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_perf_event_open, 0, 1),
                BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM)
                """);
    }
}
