package dev.sonde.benchmark;

import java.util.List;
import workloads.Compile;
import workloads.Deflate;

/** How many samples show their native frames: under a Java caller, and down to the entry of a VM's thread. */
final class NativeStacks implements Figure {
    @Override
    public List<Row> measure(Lab lab) {
        var deflating =
                lab.inTurns(1, profiler -> Observation.of(profiler, Lab.INTERVAL, lab.workload(Deflate.class, 5)));
        var compiling = lab.inTurns(
                1,
                profiler ->
                        Observation.of(profiler, Lab.INTERVAL, lab.workload(Compile.class, 10, ShareUnder.SOURCES)));
        return List.of(
                Row.of(
                        "Deflate: samples with zlib under Deflater",
                        "%.2f%%",
                        deflating.median(seen -> 100 * seen.workload().share(Deflate::showsZlib)),
                        "at least 95%"),
                Row.of(
                        "Compile: compiler samples that reach the entry",
                        "%.2f%%",
                        compiling.median(seen -> 100
                                * seen.threads("C[12] Compiler.*")
                                        .share(frames -> frames.contains("thread_native_entry"))),
                        "at least 98%"));
    }
}
