package dev.sonde.benchmark;

import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import workloads.Held;
import workloads.Split;

/**
 * The memory that a profiler holds while it records, and what it adds to the peak resident size. The peak also counts
 * garbage, the JIT's scratch memory and the writing of the file.
 */
final class PeakMemory implements Figure {
    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");
    private static final long POLL_NANOS = 2_000_000;

    @Override
    public List<Row> measure(Lab lab) {
        var trials = lab.inTurns(
                1,
                profiler -> peakMegabytes(profiler.addTo(lab.workload(Split.class, 10), Lab.INTERVAL))
                        - peakMegabytes(lab.workload(Split.class, 10)));
        var held = lab.inTurns(
                1,
                profiler -> heldMegabytes(profiler.addTo(heldWorkload(lab), Lab.INTERVAL))
                        - heldMegabytes(heldWorkload(lab)));
        return List.of(
                Row.of("Split: memory held, with the samples", "%+.1f MB", held.median(mb -> mb), "16 + samples"),
                Row.of("Split: peak RSS over unprofiled", "%+.1f MB", trials.median(mb -> mb), ""));
    }

    private static Jvm heldWorkload(Lab lab) {
        return lab.workload(Held.class, 10).flags("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");
    }

    private static double heldMegabytes(Jvm jvm) {
        return Observation.of(jvm).printed("held_kb") / 1024;
    }

    private static double peakMegabytes(Jvm jvm) {
        try (Fork fork = jvm.start()) {
            var kilobytes = CompletableFuture.supplyAsync(() -> lastPeak(fork.handle()));
            fork.await().succeeded();
            return kilobytes.join() / 1024.0;
        }
    }

    /** The kernel keeps the peak, but only while the process lives. */
    private static long lastPeak(ProcessHandle process) {
        Path status = Path.of("/proc/" + process.pid() + "/status");
        long peak = 0;
        try {
            while (true) {
                Matcher found = PEAK.matcher(Files.readString(status));
                if (!found.find()) {
                    return peak;
                }
                peak = Long.parseLong(found.group(1));
                LockSupport.parkNanos(POLL_NANOS);
            }
        } catch (IOException _) {
            return peak;
        }
    }
}
