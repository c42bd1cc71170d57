package dev.sonde.source.portable;

import com.sun.management.OperatingSystemMXBean;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;

/** CPU clocks, as far as this JDK has them. */
public final class ProcessClock {
    // Fields of /proc/self/stat, counted from the one after the command's name.
    private static final int USER_TICKS = 11;
    private static final int SYSTEM_TICKS = 12;
    private static final long TICK_NANOS = 10_000_000;

    private ProcessClock() {}

    /**
     * The process's, or 0. On Linux, the JDK's bean reads the container's limits in a way that fixes
     * {@code java.net.preferIPv4Stack} before the program can.
     */
    public static long nanos() {
        try (InputStream in = new FileInputStream("/proc/self/stat")) {
            String line = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
            String[] fields = line.substring(line.lastIndexOf(')') + 2).split(" ", -1);
            return (Long.parseLong(fields[USER_TICKS]) + Long.parseLong(fields[SYSTEM_TICKS])) * TICK_NANOS;
        } catch (IOException notLinux) {
            return fromBean();
        }
    }

    private static long fromBean() {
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
