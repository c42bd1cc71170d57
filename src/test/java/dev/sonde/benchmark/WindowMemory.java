package dev.sonde.benchmark;

import java.util.List;
import java.util.stream.IntStream;
import workloads.Endless;

/** Whether windowed recorders grow. The peer has no window. */
final class WindowMemory implements Figure {
    @Override
    public List<Row> measure(Lab lab) {
        Observation run =
                Observation.of(lab.workload(Endless.class, 600).flags("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch"));
        return IntStream.of(4, 6, 8, 10)
                .mapToObj(tenth -> Row.alone(
                        "Endless: memory at " + tenth + "/10 over that at 2/10",
                        "%+.1f MB",
                        (run.printed("held_kb_" + tenth) - run.printed("held_kb_2")) / 1024,
                        "flat"))
                .toList();
    }
}
