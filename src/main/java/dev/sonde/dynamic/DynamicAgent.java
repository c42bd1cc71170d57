package dev.sonde.dynamic;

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
public final class DynamicAgent {
    /** Raise it with any change to the messages, or to the members of {@link #SESSION} that are called here. */
    public static final int PROTOCOL = 1;

    public static final String SOCKET = "socket";
    public static final String JAR = "sonde.jar";
    public static final byte FAILED = 'F';

    private static final String SESSION = "dev.sonde.attach.AttachSession";

    /** Its name in the first release, which speaks the same protocol. */
    private static final String FIRST_SESSION = "dev.sonde.attach.Visit";

    private static final Set<String> SIGNS_OF_USE =
            Set.of("dev.sonde.Sonde", "dev.sonde.recording.Recordings", "dev.sonde.engine.Engine");

    /** Kept, since a native library is never unloaded. The JVM calls its agents one at a time. */
    private static @Nullable Class<?> brought;

    private DynamicAgent() {}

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
            Class<?> own = fitCopy(SESSION, loader, instrumentation);
            own = own != null ? own : fitCopy(FIRST_SESSION, loader, instrumentation);
            if (own != null) {
                begin(own, channel, false);
                return;
            }
        }
        begin(bring(jar, instrumentation), channel, inUse);
    }

    private static @Nullable Class<?> fitCopy(String name, ClassLoader loader, Instrumentation instrumentation) {
        try {
            Class<?> session = Class.forName(name, false, loader);
            if (!session.getModule().isNativeAccessEnabled()) {
                return null;
            }
            open(session.getModule(), session.getPackageName(), DynamicAgent.class.getModule(), instrumentation);
            return session.getField("PROTOCOL").getInt(null) == PROTOCOL ? session : null;
        } catch (ReflectiveOperationException | LinkageError _) {
            return null;
        }
    }

    private static Class<?> bring(Path jar, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        Class<?> session = brought;
        if (session == null) {
            session = Class.forName(SESSION, false, JarLoader.asModule(jar));
            open(Module.class.getModule(), Module.class.getPackageName(), session.getModule(), instrumentation);
            session.getMethod("enableNativeAccess").invoke(null);
            brought = session;
        }
        return session;
    }

    private static void open(Module module, String name, Module to, Instrumentation instrumentation) {
        instrumentation.redefineModule(module, Set.of(), Map.of(), Map.of(name, Set.of(to)), Set.of(), Map.of());
    }

    private static void begin(Class<?> session, SocketChannel channel, boolean besideAnotherCopy)
            throws ReflectiveOperationException {
        session.getMethod("begin", SocketChannel.class, boolean.class).invoke(null, channel, besideAnotherCopy);
    }

    private static void refuse(SocketChannel channel, Throwable cause) throws IOException {
        try (channel) {
            byte[] text = ("Sonde could not be loaded: " + cause).getBytes(StandardCharsets.UTF_8);
            ByteBuffer message = ByteBuffer.allocate(1 + Integer.BYTES + text.length);
            channel.write(message.put(FAILED).putInt(text.length).put(text).flip());
        }
    }
}
