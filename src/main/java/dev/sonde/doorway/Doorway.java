package dev.sonde.doorway;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The agent that the command loads. It connects to the command, and hands the connection to a copy of Sonde. */
public final class Doorway {
    /** Raise it with any change to the messages, or to the members of {@link #VISIT} that are called here. */
    public static final int PROTOCOL = 1;

    public static final String SOCKET = "socket";
    public static final String JAR = "sonde.jar";
    public static final byte FAILED = 'F';

    private static final String VISIT = "dev.sonde.attach.Visit";
    private static final Set<String> SIGNS_OF_USE = Set.of("dev.sonde.Sonde", "dev.sonde.engine.Engine");

    /** Kept, since a native library is never unloaded. The JVM calls its agents one at a time. */
    private static @Nullable Class<?> brought;

    private Doorway() {}

    /** Throws nothing, since the JVM would print it among the program's output. */
    public static void agentmain(String folder, Instrumentation instrumentation) {
        try {
            SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(Path.of(folder, SOCKET)));
            try {
                enter(channel, Path.of(folder, JAR), instrumentation);
            } catch (Throwable e) {
                refuse(channel, Objects.requireNonNullElse(e.getCause(), e));
            }
        } catch (Throwable _) {
            // The command finds no connection, and says so.
        }
    }

    /** The program's own copy comes first: only it sees the program's labels, and two copies compete for JVMTI. */
    private static void enter(SocketChannel channel, Path jar, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        Set<ClassLoader> users = new LinkedHashSet<>();
        for (Class<?> type : instrumentation.getAllLoadedClasses()) {
            ClassLoader loader = type.getClassLoader();
            if (SIGNS_OF_USE.contains(type.getName()) && loader != null && !JarLoader.NAME.equals(loader.getName())) {
                users.add(loader);
            }
        }
        boolean inUse = !users.isEmpty();
        users.add(ClassLoader.getSystemClassLoader());
        for (ClassLoader loader : users) {
            Class<?> own = fitCopy(loader, instrumentation);
            if (own != null) {
                begin(own, channel, false);
                return;
            }
        }
        begin(bring(jar, instrumentation), channel, inUse);
    }

    private static @Nullable Class<?> fitCopy(ClassLoader loader, Instrumentation instrumentation) {
        try {
            Class<?> visit = Class.forName(VISIT, false, loader);
            if (!visit.getModule().isNativeAccessEnabled()) {
                return null;
            }
            open(visit.getModule(), visit.getPackageName(), Doorway.class.getModule(), instrumentation);
            return visit.getField("PROTOCOL").getInt(null) == PROTOCOL ? visit : null;
        } catch (ReflectiveOperationException | LinkageError _) {
            return null;
        }
    }

    private static Class<?> bring(Path jar, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        Class<?> visit = brought;
        if (visit == null) {
            visit = Class.forName(VISIT, false, JarLoader.asModule(jar));
            open(Module.class.getModule(), Module.class.getPackageName(), visit.getModule(), instrumentation);
            visit.getMethod("enableNativeAccess").invoke(null);
            brought = visit;
        }
        return visit;
    }

    private static void open(Module module, String name, Module to, Instrumentation instrumentation) {
        instrumentation.redefineModule(module, Set.of(), Map.of(), Map.of(name, Set.of(to)), Set.of(), Map.of());
    }

    private static void begin(Class<?> visit, SocketChannel channel, boolean besideAnotherCopy)
            throws ReflectiveOperationException {
        visit.getMethod("begin", SocketChannel.class, boolean.class).invoke(null, channel, besideAnotherCopy);
    }

    private static void refuse(SocketChannel channel, Throwable cause) throws IOException {
        try (channel) {
            byte[] text = ("Sonde could not be loaded: " + cause).getBytes(StandardCharsets.UTF_8);
            ByteBuffer message = ByteBuffer.allocate(1 + Integer.BYTES + text.length);
            channel.write(message.put(FAILED).putInt(text.length).put(text).flip());
        }
    }
}
