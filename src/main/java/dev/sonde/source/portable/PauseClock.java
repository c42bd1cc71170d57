package dev.sonde.source.portable;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Measures the collector's pauses, to the millisecond. For one thread at a time. */
final class PauseClock {
    private final List<GarbageCollectorMXBean> beans = new ArrayList<>();
    private long read;

    PauseClock() {
        for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
            // A concurrent collector has one bean for its cycles, and another for their pauses.
            if (!bean.getName().endsWith("Cycles")) {
                beans.add(bean);
            }
        }
        lap();
    }

    /** The nanoseconds of pauses since the last call. */
    long lap() {
        long before = read;
        read = 0;
        for (GarbageCollectorMXBean bean : beans) {
            read += Math.max(0, bean.getCollectionTime());
        }
        return TimeUnit.MILLISECONDS.toNanos(read - before);
    }
}
