package dev.sonde.benchmark;

import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import java.util.Arrays;
import java.util.List;
import workloads.Resident;

/** The whole of {@code attach -d 1s}, from the command's start to its end, on a JVM that was never attached to. */
final class AttachTime implements Figure {
    private static final int ROUNDS = 3;

    @Override
    public List<Row> measure(Lab lab) {
        double[] seconds = new double[ROUNDS];
        Arrays.setAll(seconds, _ -> seconds(lab));
        Arrays.sort(seconds);
        return List.of(Row.alone("Time until attach -d 1s returns", "%.2f s", seconds[ROUNDS / 2], "under 3 s"));
    }

    private static double seconds(Lab lab) {
        Jvm program = Jvm.bare("-cp", Jvm.testClasses().toString(), Resident.class.getName());
        try (Fork target = lab.prepare(program).start().awaitOutput("ready")) {
            String pid = Long.toString(target.handle().pid());
            Jvm command = lab.prepare(Jvm.sonde("attach", "-d", "1s", pid));
            long start = System.nanoTime();
            command.run().succeeded();
            return (double) (System.nanoTime() - start) / 1e9;
        }
    }
}
