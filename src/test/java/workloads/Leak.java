package workloads;

import java.util.ArrayList;
import java.util.List;

/** Keeps one kilobyte for each forty that it drops. Usage: Leak GIGABYTES, of garbage. */
public final class Leak {
    public static final List<byte[]> KEPT = new ArrayList<>();

    static volatile Object sink;

    static void leak() {
        KEPT.add(new byte[1008]);
    }

    static void garbage() {
        for (int i = 0; i < 40; i++) sink = new byte[1008];
    }

    public static void main(String[] args) {
        for (long i = 0; i < Double.parseDouble(args[0]) * (1 << 20) / 40; i++) {
            leak();
            garbage();
        }
    }
}
