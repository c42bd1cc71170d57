package workloads;

import dev.sonde.testing.Work;
import java.io.File;
import java.util.ArrayList;
import java.util.List;

/** Holds on to 32 MB from its start, and works until two periods are in its folder. */
public final class Service {
    public static final List<byte[]> HELD = new ArrayList<>();

    private Service() {}

    public static void main(String[] arguments) {
        hold();
        while (new File(".").list((_, name) -> name.endsWith(".pb.gz")).length < 2) {
            Work.burn(50);
        }
    }

    private static void hold() {
        for (int i = 0; i < 8; i++) {
            HELD.add(new byte[4 << 20]);
        }
    }
}
