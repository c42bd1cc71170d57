package dev.sonde.core;

import org.jspecify.annotations.Nullable;

/** The systems and processors that the native core is built for. */
public enum Platform {
    LINUX_X64("linux-x64", 319, 3),
    LINUX_ARM64("linux-arm64", 279, 57);

    private final String name;
    final long memfdCreate;
    final long close;

    /** Takes the numbers of two system calls. */
    Platform(String name, long memfdCreate, long close) {
        this.name = name;
        this.memfdCreate = memfdCreate;
        this.close = close;
    }

    /** Null on any other. */
    public static @Nullable Platform running() {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            return null;
        }
        return switch (System.getProperty("os.arch", "")) {
            case "amd64" -> LINUX_X64;
            case "aarch64" -> LINUX_ARM64;
            default -> null;
        };
    }

    /** On any other, it throws an {@link UnsupportedOperationException} that says so. */
    public static Platform required() {
        Platform running = running();
        if (running == null) {
            throw new UnsupportedOperationException("Sonde's native core is for Linux on x86-64 and arm64; this is "
                    + System.getProperty("os.name") + " on " + System.getProperty("os.arch") + ".");
        }
        return running;
    }

    /** The name of the core's file. */
    public String library() {
        return "libsonde-" + name + ".so";
    }
}
