package workloads;

import java.util.concurrent.locks.LockSupport;

/** Requests beside a thread whose garbage keeps the collector moving objects. Usage: Churned SECONDS, in a small heap. */
public final class Churned {
    static volatile boolean done;

    static void litter() {
        Object[] kept = new Object[40_000];
        for (int i = 0; !done; i++) {
            kept[i % kept.length] = new byte[500];
            if (i % 2_000 == 0) LockSupport.parkNanos(500_000);
        }
    }

    public static void main(String[] args) {
        done = false;
        Thread.ofPlatform().daemon().start(Churned::litter);
        Requests.main(args);
        done = true;
    }
}
