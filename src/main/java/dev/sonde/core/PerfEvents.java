package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.sample.Metric;
import org.jspecify.annotations.Nullable;

/** The kernel's numbers for the counters, from {@code linux/perf_event.h}: a type above a config. */
public final class PerfEvents {
    private static final long HARDWARE = 0;
    private static final long SOFTWARE = 1L << 32;
    /** The config is a cache, an operation in the next byte, which is 0 for a load, and a result in the third. */
    private static final long LOAD_MISSES = (3L << 32) | (1 << 16);

    private static final int EPERM = 1;
    private static final int ENOENT = 2;
    private static final int EACCES = 13;
    private static final int ENODEV = 19;
    private static final int EINVAL = 22;
    private static final int EMFILE = 24;
    private static final int ENOSYS = 38;
    private static final int EOPNOTSUPP = 95;

    private PerfEvents() {}

    public static long of(Metric counter) {
        return switch (counter) {
            case PAGE_FAULTS -> SOFTWARE + 2;
            case MINOR_FAULTS -> SOFTWARE + 5;
            case MAJOR_FAULTS -> SOFTWARE + 6;
            case CYCLES -> HARDWARE;
            case INSTRUCTIONS -> HARDWARE + 1;
            case CACHE_REFERENCES -> HARDWARE + 2;
            case CACHE_MISSES -> HARDWARE + 3;
            case BRANCHES -> HARDWARE + 4;
            case BRANCH_MISSES -> HARDWARE + 5;
            case L1_DCACHE_LOAD_MISSES -> LOAD_MISSES;
            case LLC_LOAD_MISSES -> LOAD_MISSES + 2;
            case DTLB_LOAD_MISSES -> LOAD_MISSES + 3;
            default -> throw new IllegalArgumentException(counter + " is none of perf's events.");
        };
    }

    /** Why the kernel will not sample it, with the fix; or null. */
    public static @Nullable String obstacleTo(Metric counter) {
        int error = (int) -sonde_h.sonde_try_counter(of(counter));
        return switch (error) {
            case 0 -> null;
            case EPERM, EACCES, ENOSYS ->
                "perf is forbidden here. Fix: 'sysctl kernel.perf_event_paranoid=2', and in a container allow"
                        + " perf_event_open";
            case ENOENT, ENODEV, EINVAL, EOPNOTSUPP ->
                "this processor does not offer it, as is usual in a virtual machine. Fix: turn on the hypervisor's"
                        + " virtual PMU, or use a physical machine";
            case EMFILE -> "no file descriptor is left. Fix: raise 'ulimit -n'";
            default -> "perf failed with errno " + error;
        };
    }
}
