package dev.sonde.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** This process's id. */
public final class ProcessId {
    private ProcessId() {}

    /** {@link ProcessHandle} makes a thread pool, and so fixes {@code jdk.trackAllThreads} before the program can. */
    public static long get() {
        try {
            return Long.parseLong(Files.readSymbolicLink(Path.of("/proc/self")).toString());
        } catch (IOException notLinux) {
            return ProcessHandle.current().pid();
        }
    }
}
