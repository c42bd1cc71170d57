package dev.sonde.portable;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;

/** CPU clocks, as far as this JDK has them. */
public final class ProcessClock {
    private ProcessClock() {}

    /** The process's, or 0. */
    public static long nanos() {
        try {
            return ManagementFactory.getOperatingSystemMXBean() instanceof OperatingSystemMXBean system
                    ? Math.max(0, system.getProcessCpuTime())
                    : 0;
        } catch (LinkageError withoutTheModule) {
            return 0;
        }
    }

    /** The calling platform thread's. */
    public static long threadNanos() {
        return Math.max(0, ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime());
    }
}
