package workloads;

import dev.sonde.Profile;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Virtual threads that change carriers, and change their label every few tens of microseconds, along with the method
 * that they are in. Usage: Labelled SECONDS. Prints the share of samples whose label names their method.
 */
public final class Labelled {
    static void red() {
        Requests.compute();
    }

    static void blue() {
        Requests.compute();
    }

    static Void serve(long end) throws InterruptedException {
        while (System.nanoTime() < end) {
            try (var outer = Sonde.label("colour", "red")) {
                Thread.sleep(1);
                red();
                try (var inner = Sonde.label("colour", "blue")) {
                    Thread.yield();
                    blue();
                }
                red();
            }
        }
        return null;
    }

    public static double rightShare(double seconds) {
        Profile profile = Sonde.profile(Settings.parse("cpu:250us"), () -> {
            long end = System.nanoTime() + (long) (seconds * 1e9);
            try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
                for (int i = 0; i < 20; i++) pool.submit(() -> serve(end));
            }
        });
        double right = 0;
        for (var colour : profile.byLabel("colour").entrySet()) {
            right += colour.getValue().total() * colour.getValue().share("Labelled." + colour.getKey());
        }
        return right / (profile.total() * (profile.share("Labelled.red") + profile.share("Labelled.blue")));
    }

    public static void main(String[] args) {
        System.out.println("right=" + 100 * rightShare(Double.parseDouble(args[0])));
    }
}
