package workloads;

import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import javax.management.ObjectName;

/**
 * Runs Split, frees what can be freed, and prints the resident size plus the live heap. Usage: Held SECONDS, with a
 * heap of fixed size that is touched beforehand, so that the heap's part of the resident size is the same in each run.
 */
public final class Held {
    public static void main(String[] args) throws Exception {
        ManagementFactory.getPlatformMBeanServer();
        Split.main(args);
        System.out.println("held_kb=" + kilobytes());
    }

    static long kilobytes() throws Exception {
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024;
        ManagementFactory.getPlatformMBeanServer()
                .invoke(
                        new ObjectName("com.sun.management:type=DiagnosticCommand"),
                        "systemTrimNativeHeap",
                        null,
                        null);
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith("VmRSS:")) return heap + Long.parseLong(line.replaceAll("\\D", ""));
        }
        throw new IllegalStateException("no VmRSS");
    }
}
