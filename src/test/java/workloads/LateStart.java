package workloads;

import dev.sonde.Profile;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import java.time.Duration;
import one.profiler.AsyncProfiler;

/** Inlined, with a profiler that starts after 3 s of warm-up. Usage: LateStart SECONDS SONDE|ASYNC_PROFILER. */
public final class LateStart {
    static double sonde(double seconds) {
        Duration length = Duration.ofMillis((long) (seconds * 1000));
        Profile profile = Sonde.profileFor(length, Settings.parse("cpu:1ms"), () -> Inlined.spin(0.01));
        return profile.share("Inlined.divide");
    }

    static double peer(double seconds) throws Exception {
        AsyncProfiler peer = AsyncProfiler.getInstance();
        peer.execute("start,event=cpu,interval=1ms");
        for (int i = 0; i < seconds * 100; i++) Inlined.spin(0.01);
        double all = 0, divide = 0;
        for (String line : peer.execute("stop,collapsed")
                .lines()
                .filter(stack -> stack.contains("LateStart"))
                .toList()) {
            long count = Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
            all += count;
            divide += line.contains("Inlined.divide") ? count : 0;
        }
        return divide / all;
    }

    public static void main(String[] args) throws Exception {
        Inlined.spin(3);
        double seconds = Double.parseDouble(args[0]);
        System.out.println("divide=" + 100 * (args[1].equals("SONDE") ? sonde(seconds) : peer(seconds)));
    }
}
