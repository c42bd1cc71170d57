package dev.sonde.soak;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** What the process holds while nothing is being recorded. */
record Footprint(long heap, long resident, List<String> descriptors, long timers, long threads) {
    private static final long MEGABYTE = 1 << 20;

    /** Waits for Sonde's threads to end, which they must do by themselves. */
    static Footprint atRest() throws IOException, InterruptedException {
        for (int i = 0; i < 300 && ownThreads() > 0; i++) {
            Thread.sleep(100);
        }
        System.gc();
        System.gc();
        long heap = ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
        Path timers = Path.of("/proc/self/timers");
        long timerCount = !Files.exists(timers)
                ? 0
                : Files.readAllLines(timers).stream()
                        .filter(line -> line.startsWith("ID:"))
                        .count();
        String status = Files.readString(Path.of("/proc/self/status"));
        long resident = 1024 * Long.parseLong(status.replaceAll("(?s).*RssAnon:\\s*(\\d+).*", "$1"));
        try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
            return new Footprint(heap, resident, open.map(Footprint::targetOf).toList(), timerCount, ownThreads());
        }
    }

    private static String targetOf(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString();
        } catch (IOException _) {
            return "closed meanwhile";
        }
    }

    private static long ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("sonde-"))
                .count();
    }

    /** Resident memory is only shown: the JIT's and the allocator's own swing by tens of megabytes. */
    List<String> faultsSince(Footprint earlier) {
        List<String> faults = new ArrayList<>();
        if (heap - earlier.heap > 12 * MEGABYTE) {
            faults.add("the heap grew");
        }
        if (descriptors.size() > earlier.descriptors.size() + 2) {
            faults.add("descriptors grew");
        }
        if (timers + threads > 0) {
            faults.add("timers or threads are left");
        }
        return faults;
    }

    String since(Footprint earlier) {
        List<String> opened = new ArrayList<>(descriptors);
        earlier.descriptors.forEach(opened::remove);
        return "heap %+d MB, resident %+d MB, descriptors %+d %s, timers %d, threads %d"
                .formatted(
                        (heap - earlier.heap) / MEGABYTE,
                        (resident - earlier.resident) / MEGABYTE,
                        descriptors.size() - earlier.descriptors.size(),
                        opened,
                        timers,
                        threads);
    }
}
