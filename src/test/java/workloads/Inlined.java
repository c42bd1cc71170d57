package workloads;

/**
 * Nearly all time is in divide(), which the JIT inlines and which holds no safepoint. A profile
 * that blames loop() is biased. Usage: Inlined SECONDS. To test a late start, call spin() first.
 */
public final class Inlined {
    static volatile double sink = 1.5;

    static double divide(double x) {
        return Math.sqrt(Math.sqrt(7.0 / x + 3.0) / 1.3 + 11.0 / x);
    }

    static double loop(double x) {
        for (int i = 0; i < 1_000; i++) x = divide(x);
        return x;
    }

    public static void spin(double seconds) {
        long end = System.nanoTime() + (long) (seconds * 1e9);
        while (System.nanoTime() < end) sink = loop(sink);
    }

    public static void main(String[] args) {
        spin(Double.parseDouble(args[0]));
    }
}
