package workloads;

import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * A service under windowed recorders, in which every request has a new id, a new thread name and one of a million
 * stacks. It prints the memory held after each tenth of the run. Usage: Endless SECONDS, with a heap as for Held.
 */
public final class Endless {
    static volatile long sink;

    static void left(int path, int depth) {
        step(path, depth);
    }

    static void right(int path, int depth) {
        step(path, depth);
    }

    static void step(int path, int depth) {
        if (depth == 0) {
            for (int i = 0; i < 100_000; i++) sink = sink * 31 + i;
        } else if ((path >> depth & 1) == 0) {
            left(path, depth - 1);
        } else {
            right(path, depth - 1);
        }
    }

    public static void main(String[] args) throws Exception {
        long tenth = (long) (Double.parseDouble(args[0]) * 1e8);
        Duration window = Duration.ofNanos(tenth / 6);
        Held.kilobytes();
        try (Recorder cpu = Sonde.start(Settings.parse("cpu:1ms").window(window));
                Recorder wall = Sonde.start(Settings.wall().window(window).onSample(sample -> sink++))) {
            int id = 0;
            for (int i = 1; i <= 10; i++) {
                for (long end = System.nanoTime() + tenth; System.nanoTime() < end; ) {
                    int request = ++id;
                    try (var _ = Sonde.label("request", "request-" + request)) {
                        (request % 8 == 0 ? Thread.ofPlatform() : Thread.ofVirtual())
                                .name("worker-" + request)
                                .start(() -> step(request * 0x9E3779B9, 20))
                                .join();
                    }
                    LockSupport.parkNanos(1_000_000);
                }
                System.out.println("samples_" + i + "="
                        + (cpu.snapshot().trust().samples()
                                + wall.snapshot().trust().samples()));
                System.out.println("held_kb_" + i + "=" + Held.kilobytes());
            }
        }
    }
}
