package dev.sonde.attach;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.SocketChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The command's line to Sonde inside a target. Closing it, or dying, ends whatever the target does for it. */
public final class Connection implements AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** Stands in the queue for the end of the stream. */
    private static final byte CLOSED = 0;

    private final Target target;
    private final SocketChannel channel;

    /** Read ahead without a bound, so that the target never waits for a slow terminal or disk. */
    private final BlockingQueue<Message> received = new LinkedBlockingQueue<>();

    private Connection(Target target, SocketChannel channel) {
        this.target = target;
        this.channel = channel;
    }

    /** Loads Sonde from its jar into the target, and waits for it to call back. */
    public static Connection open(Target target, Path sonde) {
        return open(target, sonde, false);
    }

    /** The same, perhaps for an agent that changes classes, for which the target takes more of JVMTI. */
    public static Connection open(Target target, Path sonde, boolean instruments) {
        if (target.proc() == null && !AgentLoader.hasJdkAttach()) {
            throw new UnsupportedOperationException("Attaching needs the module jdk.attach. "
                    + "Run Sonde with a JDK's java -jar, or give --add-modules jdk.attach.");
        }
        try (AttachDirectory place = new AttachDirectory(target);
                CallBack callBack = place.listen()) {
            place.populate(sonde, instruments);
            load(target, place);
            // The agent has connected by the time that it returns.
            SocketChannel channel = callBack.connection();
            if (channel == null) {
                throw new IOException("it loaded the agent, but was not allowed to connect to " + place.folder());
            }
            Connection connection = new Connection(target, channel);
            Thread.ofPlatform().name("sonde-receive").daemon().start(connection::receive);
            return connection;
        } catch (IOException e) {
            String cause = e instanceof FileSystemException ? e.toString() : e.getMessage();
            throw new UncheckedIOException("Cannot attach to " + target + ": " + cause + '.', e);
        }
    }

    private static void load(Target target, AttachDirectory place) throws IOException {
        FutureTask<Boolean> loading = new FutureTask<>(() -> {
            AgentLoader.load(target, place);
            return true;
        });
        Thread.ofPlatform().name("sonde-load").daemon().start(loading);
        try {
            loading.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof RuntimeException refusal) {
                throw refusal;
            }
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
        } catch (TimeoutException | InterruptedException e) {
            throw new IOException("it did not answer within " + TIMEOUT.toSeconds() + " s", e);
        }
    }

    private void receive() {
        try {
            for (Message next; (next = Message.readFrom(channel)) != null; ) {
                received.add(next);
            }
        } catch (IOException _) {
            // A target that is killed resets the connection.
        } finally {
            received.add(Message.of(CLOSED));
        }
    }

    /** Hands over the text of each chosen thread, and then any notes. */
    public void inspect(ThreadFilter choice, Consumer<String> printer) {
        send(Message.of(Message.INSPECT, choice.words()));
        for (Message next = next(); next.kind() != Message.DONE; next = next()) {
            printer.accept(next.text());
        }
    }

    void send(Message message) {
        try {
            message.writeTo(channel);
        } catch (IOException _) {
            // What the target said last, or that it is gone, comes with the next message.
        }
    }

    Message next() {
        Message next = poll(TIMEOUT);
        if (next == null) {
            throw new IllegalStateException(
                    "JVM " + target + " has not answered for " + TIMEOUT.toSeconds() + " s. It may be stopped.");
        }
        return next;
    }

    /** Null if nothing comes in this time. */
    @Nullable
    Message poll(Duration time) {
        Message next;
        try {
            next = received.poll(time.toNanos(), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("Interrupted while waiting for JVM " + target + '.', e);
        }
        if (next != null && next.kind() == CLOSED) {
            throw new IllegalStateException("JVM " + target + " ended before it could answer.");
        }
        if (next != null && next.kind() == Message.FAILED) {
            throw new IllegalStateException("JVM " + target + ": " + next.text());
        }
        return next;
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException _) {
            // The system closes it as the command ends.
        }
    }
}
