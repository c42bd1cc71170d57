package dev.sonde.testing;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;

/** Makes classes that can be unloaded or redefined. */
public final class Classes {
    private static final class Disposable extends ClassLoader {
        Class<?> define(byte[] bytes) {
            return defineClass(null, bytes, 0, bytes.length);
        }
    }

    private Classes() {}

    /** A class file, with a text in it replaced by another of the same length. */
    public static byte[] rewritten(Class<?> template, String from, String to) throws IOException {
        try (InputStream in =
                template.getResourceAsStream('/' + template.getName().replace('.', '/') + ".class")) {
            return new String(in.readAllBytes(), StandardCharsets.ISO_8859_1)
                    .replace(from, to)
                    .getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    /** An instance of the class, which has a loader of its own. */
    public static Runnable disposable(byte[] bytes) throws ReflectiveOperationException {
        return (Runnable) new Disposable().define(bytes).getConstructor().newInstance();
    }

    /** The flag that hands this class's {@code premain} the right to redefine. */
    public static String agentFlag(Class<?> agent) throws IOException {
        Path jar = Scratch.folder().resolve("agent.jar");
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Premain-Class", agent.getName());
        manifest.getMainAttributes().putValue("Can-Redefine-Classes", "true");
        new JarOutputStream(Files.newOutputStream(jar), manifest).close();
        return "-javaagent:" + jar;
    }
}
