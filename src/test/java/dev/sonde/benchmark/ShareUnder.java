package dev.sonde.benchmark;

import java.nio.file.Path;
import java.util.List;
import workloads.Compile;
import workloads.Database;
import workloads.Inlined;
import workloads.Stubs;

/** The share of a thread's samples that hold a method in which it is known to spend all of its time. */
record ShareUnder(Class<?> workload, List<String> arguments, String method, String goal) implements Figure {
    static final String SOURCES = Path.of("src/main/java/dev").toAbsolutePath().toString();

    static Figure stubs() {
        return new ShareUnder(Stubs.class, List.of(), "main", "at least 99.5%");
    }

    static Figure compile() {
        return new ShareUnder(Compile.class, List.of(SOURCES), "main", "at least 99.5%");
    }

    static Figure database() {
        return new ShareUnder(Database.class, List.of(), "main", "at least 99.5%");
    }

    static Figure inlined() {
        return new ShareUnder(Inlined.class, List.of(), "divide", "at least 99%");
    }

    @Override
    public List<Row> measure(Lab lab) {
        var trials = lab.inTurns(
                1,
                profiler -> Observation.of(
                                profiler, Lab.INTERVAL, lab.workload(workload, 10, arguments.toArray(String[]::new)))
                        .workload());
        return List.of(Row.of(
                workload.getSimpleName() + ": samples that hold " + method,
                "%.2f%%",
                trials.median(seen -> 100 * seen.nanosUnder(workload, method) / seen.nanos()),
                goal));
    }
}
