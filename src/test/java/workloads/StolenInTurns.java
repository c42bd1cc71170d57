package workloads;

import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import java.util.Arrays;
import one.profiler.AsyncProfiler;

/**
 * Stolen under both profilers in one JVM, in turns of a tenth of a second. The cost of an interrupt on a shared
 * machine drifts by more than the profilers differ, and each pair of turns sees the same drift.
 * Usage: StolenInTurns SECONDS DEPTH.
 */
public final class StolenInTurns {
    static double medianPause(int depth) {
        Stolen.pauses = 0;
        Stolen.run(0.1, depth, 1_000_000);
        Arrays.sort(Stolen.PAUSES, 0, Stolen.pauses);
        return Stolen.PAUSES[Stolen.pauses / 2];
    }

    static double median(double[] values) {
        Arrays.sort(values);
        return values[values.length / 2];
    }

    public static void main(String[] args) throws Exception {
        int turns = (int) (Double.parseDouble(args[0]) * 5), depth = Integer.parseInt(args[1]);
        AsyncProfiler peer = AsyncProfiler.getInstance();
        Settings settings = Settings.parse("cpu:200us");
        try (Recorder warmUp = Sonde.start(settings)) {
            Stolen.run(1.5, depth, 2_000);
        }
        double[] own = new double[turns], theirs = new double[turns], ratios = new double[turns];
        for (int i = 0; i < turns; i++) {
            try (Recorder recorder = Sonde.start(settings)) {
                own[i] = medianPause(depth);
            }
            peer.execute("start,event=cpu,interval=200us");
            theirs[i] = medianPause(depth);
            peer.stop();
            ratios[i] = own[i] / theirs[i];
        }
        System.out.println("sonde_ns=" + median(own) + " peer_ns=" + median(theirs) + " ratio=" + median(ratios));
    }
}
