package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import java.util.List;
import workloads.Held;

/** The memory that a profiler holds while it records. */
final class HeldMemory implements Figure {
    @Override
    public List<Row> measure(Lab lab) {
        var held = lab.inTurns(
                1,
                profiler -> heldMegabytes(profiler.addTo(heldWorkload(lab), Lab.INTERVAL))
                        - heldMegabytes(heldWorkload(lab)));
        return List.of(
                Row.of("Split: memory held, with the samples", "%+.1f MB", held.median(mb -> mb), "16 + samples"));
    }

    private static Jvm heldWorkload(Lab lab) {
        return lab.workload(Held.class, 10).flags("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch");
    }

    private static double heldMegabytes(Jvm jvm) {
        return Observation.of(jvm).printed("held_kb") / 1024;
    }
}
