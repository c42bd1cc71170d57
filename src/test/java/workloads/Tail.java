package workloads;

import dev.sonde.Sonde;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * Virtual threads that serve requests of 50 ms, of which one in a hundred is slow: two thirds of those by a retry, and
 * the others by the second cause. It measures where the requests over {@link #SLOW_NANOS} spend their time.
 */
public class Tail {
    public static final String SPAN = "GET /item";
    public static final long SLOW_NANOS = 160_000_000;

    public enum Cause {
        QUERY,
        COMPUTING,
        LOCK,
        PERMIT,
        COLLECTION
    }

    /** The nanoseconds of the slow requests, by method. */
    public final Map<String, LongAdder> truth = new ConcurrentHashMap<>();

    private final ReentrantLock lock = new ReentrantLock(true);
    private final Semaphore permits = new Semaphore(0);
    private final Cause cause;
    static volatile long sink;

    public Tail(Cause cause) {
        this.cause = cause;
    }

    public void serve(int threads, double seconds) throws InterruptedException {
        long end = System.nanoTime() + (long) (seconds * 1e9);
        List<Thread> all = new ArrayList<>();
        Thread holder = Thread.ofPlatform().daemon().start(() -> {
            lock.lock();
            LockSupport.park();
        });
        for (int i = 0; i < threads; i++) {
            SplittableRandom random = new SplittableRandom(i);
            all.add(Thread.startVirtualThread(() -> {
                pause(random.nextLong(50));
                while (System.nanoTime() < end) {
                    request(random);
                }
            }));
        }
        if (cause == Cause.COLLECTION) {
            collectTwice(seconds);
        }
        for (Thread thread : all) {
            thread.join();
        }
        LockSupport.unpark(holder);
    }

    /** Each collection has millions of objects to mark, and makes all requests slow that it meets. */
    static void collectTwice(double seconds) {
        Object[] chain = null;
        for (int i = 0; i < 6_000_000; i++) {
            chain = new Object[] {chain};
        }
        for (int i = 0; i < 2; i++) {
            pause((long) (seconds * 250));
            System.gc();
        }
        Reference.reachabilityFence(chain);
    }

    void request(SplittableRandom random) {
        int lot = random.nextInt(300);
        long start = System.nanoTime();
        long middle;
        long end;
        try (var _ = Sonde.span(SPAN)) {
            usual(40 + random.nextLong(20));
            middle = System.nanoTime();
            if (lot < 2) {
                retry();
            } else if (lot == 2) {
                second();
            }
            end = System.nanoTime();
        }
        if (end - start > SLOW_NANOS) {
            truth.computeIfAbsent("usual", _ -> new LongAdder()).add(middle - start);
            truth.computeIfAbsent(lot < 2 ? "retry" : "second", _ -> new LongAdder())
                    .add(end - middle);
        }
    }

    void usual(long millis) {
        pause(millis);
    }

    void retry() {
        pause(150);
    }

    void second() {
        try {
            switch (cause) {
                case QUERY -> pause(150);
                case LOCK -> lock.tryLock(150, TimeUnit.MILLISECONDS);
                case PERMIT -> permits.tryAcquire(150, TimeUnit.MILLISECONDS);
                case COMPUTING -> compute();
                case COLLECTION -> {}
            }
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    /** It yields, as many requests compute at once on few carriers. */
    static void compute() {
        for (long end = System.nanoTime() + 150_000_000; System.nanoTime() < end; Thread.yield()) {
            for (int i = 0; i < 20_000; i++) {
                sink += i;
            }
        }
    }

    static void pause(long millis) {
        try {
            Thread.sleep(millis);
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }
}
