package workloads;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;

/**
 * A program to attach to. It works a little and allocates, beside a parked virtual thread, until its folder has a file
 * named stop. Then it exits with 7.
 */
public final class Resident {
    static volatile byte[] sink;

    static void rest() {
        while (true) LockSupport.park();
    }

    static void allocate() {
        for (int i = 0; i < 16; i++) sink = new byte[64 << 10];
    }

    static void serve(String dish) throws InterruptedException {
        Inlined.spin(0.005);
        allocate();
        Thread.sleep(15);
    }

    public static void main(String[] args) throws InterruptedException {
        Thread.ofVirtual().name("guest\033[2J").start(Resident::rest);
        serve("soup");
        System.out.println("ready");
        while (!Files.exists(Path.of("stop"))) serve("soup");
        System.exit(7);
    }
}
