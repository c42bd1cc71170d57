package workloads;

import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;

/**
 * Compile under Sonde's defaults. Prints the samples, the process's CPU time and that of Sonde's threads: for the first
 * half, with the start, and for the second. Then the trust text.
 * Usage: Overhead SECONDS SOURCES METRIC.
 */
public final class Overhead {
    static final Map<Path, Long> OWN = new HashMap<>();

    /** By the kernel's account. A thread that ends keeps its last reading. */
    static synchronized long ownNanos() {
        try (Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
            for (Path thread : threads.toList()) {
                if (Files.readString(thread.resolve("comm")).startsWith("sonde-")) {
                    OWN.put(
                            thread,
                            Long.parseLong(Files.readString(thread.resolve("schedstat"))
                                    .split(" ", 2)[0]));
                }
            }
        } catch (IOException aThreadEnded) {
            // The next reading has the others.
        }
        return OWN.values().stream().mapToLong(Long::longValue).sum();
    }

    static long processNanos() {
        return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
    }

    public static void main(String[] args) throws IOException {
        String[] half = {Double.toString(Double.parseDouble(args[0]) / 2), args[1]};
        Thread.ofPlatform().daemon().start(() -> {
            while (true) {
                ownNanos();
                LockSupport.parkNanos(50_000_000);
            }
        });
        try (Recorder recorder = Sonde.start(Settings.parse(args[2]))) {
            Compile.main(half);
            long own = ownNanos(), all = processNanos();
            Compile.main(half);
            System.out.println("first_own=" + own + " first_all=" + all + " second_own=" + (ownNanos() - own)
                    + " second_all=" + (processNanos() - all) + " samples="
                    + recorder.stop().trust().samples());
            System.out.println(recorder.stop().trust());
        }
    }
}
