package workloads;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.function.LongSupplier;

/** Methods of many shapes to time. It prints their results and failures, and calls the classes in the given files. */
public final class Till {
    interface Tax {
        long rate();
    }

    /** A strict one gives its classes nothing of the JDK's but Object. */
    static final class Loader extends ClassLoader {
        private final boolean strict;

        Loader(boolean strict) {
            this.strict = strict;
        }

        @Override
        protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
            if (strict && !name.equals("java.lang.Object")) throw new ClassNotFoundException(name);
            return super.loadClass(name, resolve);
        }

        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    static native void drawer();

    static double total(long count, double price) {
        double sum = 0;
        while (count-- > 0) {
            synchronized (Till.class) {
                if (sum > 100) return sum;
                sum += price;
            }
        }
        return sum;
    }

    static int recover(String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    static void refuse(String card) {
        String name = card;
        name.length();
    }

    static void pay() {
        LongSupplier fee = () -> 3;
        Inlined.spin(0.1 * fee.getAsLong());
    }

    public static void main(String[] files) throws IOException, ReflectiveOperationException {
        Tax tax = () -> 7;
        System.out.println(total(3, 1.5) + " " + total(500, 2) + " " + recover("x") + " " + tax.rate());
        System.out.println(new HashMap<>().get(""));
        try {
            refuse(null);
        } catch (NullPointerException e) {
            e.printStackTrace(System.out);
        }
        pay();
        Inlined.spin(0.3);
        for (String file : files) {
            try {
                Class<?> type = new Loader(file.contains("Sandboxed")).define(Files.readAllBytes(Path.of(file)));
                System.out.println(type.getMethod("first").invoke(null));
                System.out.println(type.getMethod("second").invoke(null));
            } catch (UnsupportedClassVersionError e) {
                System.out.println("too new");
            }
        }
    }
}
