package workloads;

import java.util.List;
import java.util.Random;
import java.util.zip.Deflater;

/** Nearly all time is in zlib, which Deflater calls through JNI. Usage: Deflate SECONDS. */
public final class Deflate {
    static final byte[] FROM = new byte[1 << 18], TO = new byte[1 << 19];

    static {
        Random random = new Random(1);
        for (int i = 0; i < FROM.length; i++) FROM[i] = (byte) ('a' + random.nextInt(8));
    }

    public static void once() {
        Deflater deflater = new Deflater();
        deflater.setInput(FROM);
        deflater.finish();
        while (!deflater.finished()) deflater.deflate(TO);
        deflater.end();
    }

    /** Whether zlib's deflate is among the frames, with the Java method that called it. */
    public static boolean showsZlib(List<String> frames) {
        return frames.contains("deflate") && frames.contains("java.util.zip.Deflater.deflate");
    }

    public static void main(String[] args) {
        long end = System.nanoTime() + (long) (Double.parseDouble(args[0]) * 1e9);
        while (System.nanoTime() < end) once();
    }
}
