package workloads;

import dev.sonde.Profile;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** One class that needs only Sonde and {@code java.base}. It profiles itself by each of the given settings. */
public final class Tenant {
    public static volatile Object sink = "";

    private Tenant() {}

    private static void work() {
        long x = 1;
        for (int i = 0; i < 200_000_000; i++) {
            x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
            if (i % 4096 == 0) {
                sink = new long[] {x, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
            }
        }
    }

    public static void main(String[] arguments) throws IOException {
        for (String settings : arguments) {
            try {
                Profile profile = Sonde.profile(Settings.parse(settings), Tenant::work);
                System.out.println(settings + (profile.share("Tenant.work") > 0.5 ? " is right" : " is wrong"));
                System.out.println(profile.trust().details());
                for (String format : List.of("txt", "html", "collapsed", "jfr", "pb.gz")) {
                    profile.save(Path.of(profile.metric() + "." + format));
                }
            } catch (UnsupportedOperationException e) {
                System.out.println(settings + " is refused: " + e.getMessage());
            }
        }
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("r-xp") && line.contains("sonde-"))
                .forEach(line -> System.out.println("loaded from " + line.substring(line.indexOf('/'))));
    }
}
