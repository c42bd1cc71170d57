package workloads;

import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;

/** Resident with Sonde as a library: it has a label, and a recording of its own. */
public final class ResidentWithSonde {
    public static void main(String[] args) throws InterruptedException {
        try (Recorder _ = Sonde.start(Settings.allocation());
                var _ = Sonde.label("table", "seven")) {
            Resident.main(args);
        }
    }
}
