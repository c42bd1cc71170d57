package dev.sonde.source.portable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A temporary file that goes when the JVM does. They are used again, since the JDK never forgets such a name. */
record ReusableTempFile(Path path) implements AutoCloseable {
    private static final Queue<Path> FREE = new ConcurrentLinkedQueue<>();

    static ReusableTempFile take() throws IOException {
        Path path = FREE.poll();
        if (path == null || !Files.exists(path)) {
            path = Files.createTempFile("sonde-", ".jfr");
            try {
                path.toFile().deleteOnExit();
            } catch (IllegalStateException tooLate) {
                Files.delete(path);
                throw tooLate;
            }
        }
        return new ReusableTempFile(path);
    }

    @Override
    public void close() throws IOException {
        if (Files.exists(path)) {
            Files.write(path, new byte[0]);
            FREE.add(path);
        }
    }
}
