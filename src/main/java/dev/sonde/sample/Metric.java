package dev.sonde.sample;

import java.util.Locale;

/** What a profile measures. */
public enum Metric {
    /** Time on a processor, in nanoseconds. */
    CPU,

    /** Time that passes, whatever a thread does in it, in nanoseconds for each thread. */
    WALL,

    /** Memory allocated on the Java heap, in bytes. */
    ALLOC,

    /** The part of that memory that is still reachable, in bytes. */
    LIVE,

    /** Time spent waiting for a monitor or a lock, in nanoseconds for each thread. */
    LOCK,

    /** Memory taken outside the Java heap, by {@code malloc}, its relatives and {@code mmap}, in bytes. */
    NATIVEMEM,

    /** The part of that memory that has not been freed, in bytes. */
    NATIVELIVE,

    /** Page faults. This and all that follow are perf's events, counted in user mode. */
    PAGE_FAULTS,

    /** Page faults that needed no disk. */
    MINOR_FAULTS,

    /** Page faults that waited for a disk. */
    MAJOR_FAULTS,

    /** The processor's cycles. */
    CYCLES,

    /** Instructions that were completed. */
    INSTRUCTIONS,

    /** Accesses to a cache, usually the last level. */
    CACHE_REFERENCES,

    /** Misses of that cache. */
    CACHE_MISSES,

    /** Branch instructions. */
    BRANCHES,

    /** Branches that were mispredicted. */
    BRANCH_MISSES,

    /** Loads that missed the first level's data cache. */
    L1_DCACHE_LOAD_MISSES,

    /** Loads that missed the last level's cache. */
    LLC_LOAD_MISSES,

    /** Loads that missed the TLB for data. */
    DTLB_LOAD_MISSES;

    /** The metric's name in settings text, such as {@code cpu} or {@code page-faults}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
