package workloads;

import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * Spends its time where AsyncGetCallTrace alone often fails: dispatch stubs, prologues, intrinsics
 * and the vDSO. Usage: Stubs SECONDS. Every sample of the main thread belongs under Stubs.main.
 */
public final class Stubs {
    interface Shape {
        int sides();
    }

    record Triangle() implements Shape {
        public int sides() {
            return 3;
        }
    }

    record Square() implements Shape {
        public int sides() {
            return 4;
        }
    }

    record Pentagon() implements Shape {
        public int sides() {
            return 5;
        }
    }

    record Hexagon() implements Shape {
        public int sides() {
            return 6;
        }
    }

    static final Shape[] SHAPES = {new Triangle(), new Square(), new Pentagon(), new Hexagon()};
    static final byte[] FROM = new byte[16_384], TO = new byte[16_384];
    static volatile long sink;

    static void dispatch() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) sum += SHAPES[i & 3].sides();
        sink = sum;
    }

    static void copy() {
        for (int i = 0; i < 1_000; i++) {
            System.arraycopy(FROM, i & 7, TO, 0, 16_000);
            if (Arrays.mismatch(FROM, TO) >= 0) sink++;
        }
    }

    static void checksum() {
        CRC32 crc = new CRC32();
        for (int i = 0; i < 500; i++) crc.update(FROM);
        sink = crc.getValue();
    }

    static void mathematics() {
        double sum = 0;
        for (int i = 1; i < 10_000; i++) sum += Math.pow(i, 1.1) + Math.sin(i);
        sink = (long) sum;
    }

    static void clock() {
        for (int i = 0; i < 8_000; i++) sink = System.nanoTime();
    }

    public static void main(String[] args) {
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        while (System.nanoTime() < end) {
            dispatch();
            copy();
            checksum();
            mathematics();
            clock();
        }
    }
}
