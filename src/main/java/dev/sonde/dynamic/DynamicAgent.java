package dev.sonde.dynamic;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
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
    /** A file in place of the socket. It holds a port, the agent's secret and the command's. */
    public static final String PORT = "port";

    public static final String LOOPBACK = "127.0.0.1";
    public static final int SECRET_BYTES = 16;
    public static final String JAR = "sonde.jar";
    public static final byte FAILED = 'F';

    private static final int SECRET_TIMEOUT_MILLIS = 10_000;
    private static final String SESSION = "dev.sonde.attach.AttachSession";

    /** Its name in the first release, which speaks the same protocol. */
    private static final String FIRST_SESSION = "dev.sonde.attach.Visit";

    private static final Set<String> SIGNS_OF_USE =
            Set.of("dev.sonde.Sonde", "dev.sonde.recording.Recordings", "dev.sonde.engine.Engine");

    /** Kept, since a native library is never unloaded. The JVM calls its agents one at a time. */
    private static @Nullable Class<?> brought;

    private DynamicAgent() {}

    /**
     * Throws nothing, since the JVM would print it among the program's output.
     *
     * @param place the command's folder, as a URI, since on Windows only ASCII arrives unchanged
     */
    public static void agentmain(String place, Instrumentation instrumentation) {
        try {
            Path folder = Path.of(URI.create(place));
            SocketChannel channel = connect(folder);
            try {
                enter(channel, folder.resolve(JAR), instrumentation);
            } catch (Throwable e) {
                refuse(channel, Objects.requireNonNullElse(e.getCause(), e));
            }
        } catch (Throwable _) {
            // The command finds no connection, and says so.
        }
    }

    private static SocketChannel connect(Path folder) throws IOException {
        if (!Files.exists(folder.resolve(PORT))) {
            return SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(SOCKET)));
        }
        ByteBuffer invitation = ByteBuffer.wrap(Files.readAllBytes(folder.resolve(PORT)));
        SocketChannel channel =
                SocketChannel.open(new InetSocketAddress(InetAddress.ofLiteral(LOOPBACK), invitation.getInt()));
        try {
            channel.write(invitation.slice(Integer.BYTES, SECRET_BYTES));
            channel.socket().setSoTimeout(SECRET_TIMEOUT_MILLIS);
            byte[] answer = channel.socket().getInputStream().readNBytes(SECRET_BYTES);
            if (!ByteBuffer.wrap(answer).equals(invitation.slice(Integer.BYTES + SECRET_BYTES, SECRET_BYTES))) {
                throw new IOException("another program has the port");
            }
            return channel;
        } catch (IOException e) {
            channel.close();
            throw e;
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
                begin(own, channel, false, instrumentation);
                return;
            }
        }
        begin(bring(jar, instrumentation), channel, inUse, instrumentation);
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

    private static void begin(
            Class<?> session, SocketChannel channel, boolean besideAnotherCopy, Instrumentation instrumentation)
            throws ReflectiveOperationException {
        // Attaching may have loaded java.instrument only now, after Sonde's module was resolved.
        Set<Module> reads = Set.of(Instrumentation.class.getModule());
        instrumentation.redefineModule(session.getModule(), reads, Map.of(), Map.of(), Set.of(), Map.of());
        try {
            session.getMethod("begin", SocketChannel.class, boolean.class, Instrumentation.class)
                    .invoke(null, channel, besideAnotherCopy, instrumentation);
        } catch (NoSuchMethodException _) {
            // A release without spans= serves all else.
            session.getMethod("begin", SocketChannel.class, boolean.class).invoke(null, channel, besideAnotherCopy);
        }
    }

    private static void refuse(SocketChannel channel, Throwable cause) throws IOException {
        try (channel) {
            byte[] text = ("Sonde could not be loaded: " + cause).getBytes(StandardCharsets.UTF_8);
            ByteBuffer message = ByteBuffer.allocate(1 + Integer.BYTES + text.length);
            channel.write(message.put(FAILED).putInt(text.length).put(text).flip());
        }
    }
}
