package workloads;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.sample.Sample;
import dev.sonde.testing.Work;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/**
 * Starts Sonde beside many waiting platform threads, each of which then computes for several intervals and ticks of
 * the kernel. Usage: Thousands THREADS.
 */
public final class Thousands {
    public static void main(String[] args) throws Exception {
        Semaphore turns = new Semaphore(0);
        List<Thread> threads = new ArrayList<>();
        for (int i = 0; i < Integer.parseInt(args[0]); i++) {
            threads.add(Thread.ofPlatform().name("worker").stackSize(256 << 10).start(() -> {
                turns.acquireUninterruptibly();
                Work.burn(10);
                turns.release();
            }));
        }
        long before = System.nanoTime();
        Recorder recorder = Sonde.start(Settings.parse("cpu:2ms"));
        double start = (System.nanoTime() - before) / 1e6;
        turns.release(2);
        for (Thread thread : threads) thread.join();
        Profile profile = recorder.stop();
        long sampled = profile.samples()
                .filter(sample -> sample.threadName().equals("worker"))
                .map(Sample::threadId)
                .distinct()
                .count();
        System.out.println("start_ms=" + start + " unsampled=" + (threads.size() - sampled));
    }
}
