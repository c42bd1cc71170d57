package workloads;

import java.util.List;

/**
 * A stack that proves itself. Five methods call each other in a fixed circle, by static, virtual and interface
 * calls, with locks, allocation, reference stores, arguments on the stack and exceptions. A walk that skips, repeats
 * or invents a frame breaks the order.
 */
public final class Relay {
    public static final List<String> ORDER = List.of("first", "second", "third", "fourth", "fifth");

    interface Runner {
        int third(int depth);
    }

    static final class Red implements Runner {
        public int third(int depth) {
            return fourth(depth, 1, 2, 3, 4, 5, 6, 7);
        }
    }

    static final class Green implements Runner {
        public int third(int depth) {
            return fourth(depth, 2, 2, 3, 4, 5, 6, 7) + 1;
        }
    }

    static final class Blue implements Runner {
        public int third(int depth) {
            return fourth(depth, 3, 2, 3, 4, 5, 6, 7) + 2;
        }
    }

    static final Runner[] RUNNERS = {new Red(), new Green(), new Blue()};
    static final Object[] KEPT = new Object[1 << 16];
    static final byte[] BYTES = new byte[200];
    static final RuntimeException DROPPED = new IllegalStateException("dropped");
    static int turn;

    static int first(int depth) {
        try {
            return second(depth) + 1;
        } catch (IllegalStateException e) {
            return 0;
        }
    }

    /** That of the one statement in {@link #second}. */
    public static final int LINE_OF_SECOND = new Throwable().getStackTrace()[0].getLineNumber() + 3;

    static int second(int depth) {
        return RUNNERS[(turn++ & 0xFFFF) % 3].third(depth) + 2;
    }

    static synchronized int fourth(int depth, int a, int b, int c, int d, int e, int f, int g) {
        KEPT[turn * 31 & 0xFFFF] = KEPT[turn * 17 & 0xFFFF] == null ? BYTES : BYTES.clone();
        return fifth(depth) + a + b + c + d + e + f + g;
    }

    static int fifth(int depth) {
        if (depth > 0) return first(depth - 1) + 3;
        if (turn % 64 == 0) throw DROPPED;
        return (int) System.nanoTime();
    }

    public static void laps() {
        for (int i = 0; i < 200; i++) first(i % 12);
    }

    public static void main(String[] args) {
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        while (System.nanoTime() < end) laps();
    }
}
