package dev.sonde.attach;

import dev.sonde.dynamic.DynamicAgent;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where the command waits for its agent to connect. Only one who can enter the private folder gets through. */
sealed interface CallBack extends Closeable {
    /** The agent's connection, or null if it made none. Ask once the agent has returned. */
    @Nullable
    SocketChannel connection() throws IOException;

    /** A socket in the folder, which also reaches into a container. */
    record UnixSocket(ServerSocketChannel server) implements CallBack {
        static CallBack in(Path folder) throws IOException {
            return new UnixSocket(ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                    .bind(UnixDomainSocketAddress.of(folder.resolve(DynamicAgent.SOCKET))));
        }

        @Override
        public @Nullable SocketChannel connection() throws IOException {
            server.configureBlocking(false);
            return server.accept();
        }

        @Override
        public void close() throws IOException {
            server.close();
        }
    }

    /**
     * A port on the loopback interface, since not every Windows has Unix sockets, and their paths must be short. Any
     * user can reach a port, or take it once it is free. So each side shows the other a secret from the folder.
     */
    final class Loopback implements CallBack {
        private static final int SECRET_TIMEOUT_MILLIS = 5000;

        private final ServerSocketChannel server;
        private final byte[] agentSecret = new byte[DynamicAgent.SECRET_BYTES];
        private final byte[] commandSecret = new byte[DynamicAgent.SECRET_BYTES];
        private final CompletableFuture<@Nullable SocketChannel> agent = new CompletableFuture<>();

        Loopback(Path folder) throws IOException {
            SecureRandom random = new SecureRandom();
            random.nextBytes(agentSecret);
            random.nextBytes(commandSecret);
            server = ServerSocketChannel.open(StandardProtocolFamily.INET)
                    .bind(new InetSocketAddress(InetAddress.ofLiteral(DynamicAgent.LOOPBACK), 0));
            ByteBuffer invitation = ByteBuffer.allocate(Integer.BYTES + 2 * DynamicAgent.SECRET_BYTES)
                    .putInt(server.socket().getLocalPort())
                    .put(agentSecret)
                    .put(commandSecret);
            Files.write(folder.resolve(DynamicAgent.PORT), invitation.array());
            Thread.ofPlatform().name("sonde-accept").daemon().start(this::acceptAll);
        }

        private void acceptAll() {
            try {
                while (true) {
                    SocketChannel caller = server.accept();
                    // A caller that says nothing must not hold up the agent.
                    Thread.startVirtualThread(() -> admit(caller));
                }
            } catch (IOException _) {
                // It was closed.
            }
        }

        private void admit(SocketChannel caller) {
            try {
                if (showsSecret(caller) && agent.complete(caller)) {
                    caller.write(ByteBuffer.wrap(commandSecret));
                } else {
                    caller.close();
                }
            } catch (IOException _) {
                // If it was the agent, the connection's first use fails.
            }
        }

        private boolean showsSecret(SocketChannel caller) {
            try {
                caller.socket().setSoTimeout(SECRET_TIMEOUT_MILLIS);
                return MessageDigest.isEqual(
                        agentSecret, caller.socket().getInputStream().readNBytes(agentSecret.length));
            } catch (IOException _) {
                return false;
            }
        }

        @Override
        public @Nullable SocketChannel connection() {
            return agent.getNow(null);
        }

        @Override
        public void close() throws IOException {
            server.close();
        }
    }
}
