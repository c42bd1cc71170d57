package dev.sonde.attach;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import java.util.concurrent.locks.LockSupport;

/** HotSpot's attach protocol on Linux, for a command whose JDK does not speak it. Each request is a connection. */
record HotSpotProtocol(Path socket) implements AttachProtocol {
    private static final int SIGQUIT = 3;
    private static final Duration PAUSE = Duration.ofMillis(10);

    /** The target must have just been found free of any {@link AttachRefusal}, since it may get SIGQUIT. */
    static AttachProtocol open(long pid, ProcFolder proc) throws IOException {
        if (!Files.exists(proc.socket())) {
            startListener(pid, proc);
        }
        if (!proc.user().equals(Files.getAttribute(proc.socket(), "unix:uid", LinkOption.NOFOLLOW_LINKS) + "")) {
            throw new IOException("its socket " + proc.socket() + " belongs to another user");
        }
        return new HotSpotProtocol(proc.socket());
    }

    private static void startListener(long pid, ProcFolder proc) throws IOException {
        Path trigger = proc.tmp().resolve(proc.trigger().getFileName());
        try {
            Files.createFile(trigger);
        } catch (FileAlreadyExistsException _) {
            // A tool that was killed left it.
        }
        try {
            if (Libc.call("kill", pid, SIGQUIT, 0) != 0) {
                throw new IOException("it could not be signalled");
            }
            long start = System.nanoTime();
            while (!Files.exists(proc.socket())) {
                AgentLoader.checkTimeout(start);
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        } finally {
            Files.deleteIfExists(trigger);
        }
    }

    @Override
    public Properties systemProperties() throws IOException {
        return AttachProtocol.properties(ask("properties", "", "", ""));
    }

    @Override
    public void loadAgent(String jar, String options) throws IOException {
        String answer = ask("load", "instrument", "false", jar + '=' + options).strip();
        if (!answer.equals("return code: 0")) {
            throw AttachProtocol.notLoaded(answer);
        }
    }

    /** A request is the protocol's version, an operation and three arguments. The answer's first line is a status. */
    private String ask(String... words) throws IOException {
        try (SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
            Channels.newOutputStream(channel).write(("1\0" + String.join("\0", words) + '\0').getBytes(UTF_8));
            String answer = new String(Channels.newInputStream(channel).readAllBytes(), UTF_8);
            if (!answer.startsWith("0\n")) {
                throw new IOException("it refused (" + answer.strip().replace('\n', ' ') + ')');
            }
            return answer.substring(2);
        }
    }

    @Override
    public void close() {}
}
