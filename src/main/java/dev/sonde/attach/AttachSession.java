package dev.sonde.attach;

import dev.sonde.agent.AgentOptions;
import dev.sonde.agent.AgentRecording;
import dev.sonde.agent.NativeAccessGrant;
import dev.sonde.agent.View;
import dev.sonde.codec.Formats;
import dev.sonde.config.RecordingConfig;
import dev.sonde.dynamic.DynamicAgent;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.recording.Recordings;
import dev.sonde.vm.Vm;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.instrument.Instrumentation;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.jspecify.annotations.Nullable;

/** Serves one command inside the target. It prints nothing, writes no file, and ends when the connection does. */
public final class AttachSession {
    /** {@link DynamicAgent} reads this, and calls the public methods, in whichever version of Sonde the program has. */
    public static final int PROTOCOL = DynamicAgent.PROTOCOL;

    /** A file of this format loses nothing, and every later Sonde reads it. */
    static final String CARRIER = "profile.html";

    /** Begins the last word of an opening message, if methods are to be timed. */
    static final String SPANS = AgentOptions.SPANS + '=';

    /** How long a command that does not read can hold up the program's exit. */
    private static final Duration MAX_FAREWELL = Duration.ofSeconds(5);

    /** Stands among the orders when no more will come. */
    private static final Message NO_MORE = Message.of((byte) 0);

    private static final int MAX_PART = 1 << 16;
    private static final String JVMTI_NOTE =
            "Attached as a Java agent, for which the JVM took JVMTI. That slows virtual threads' yields from then on.";
    private static final String OTHER_COPY_NOTE = "Labels are missing: the program's own copy of Sonde is another"
            + " version, or has no native access. Fix: attach with its jar, and give it --enable-native-access.";

    private final SocketChannel channel;
    private final boolean besideAnotherCopy;
    private final @Nullable Instrumentation instrumentation;
    private volatile boolean exiting;

    /** The kinds of the command's further messages. The exit cannot wake a thread that reads a socket on Windows. */
    private final BlockingQueue<Message> orders = new LinkedBlockingQueue<>();

    private AttachSession(SocketChannel channel, boolean besideAnotherCopy, @Nullable Instrumentation instrumentation) {
        this.instrumentation = instrumentation;
        this.channel = channel;
        this.besideAnotherCopy = besideAnotherCopy;
    }

    /** For the module that {@link DynamicAgent} made, and opened {@code java.lang} to. It spares the program a warning. */
    public static void enableNativeAccess() {
        try {
            NativeAccessGrant.to(AttachSession.class.getModule());
        } catch (ReflectiveOperationException _) {
            // This JDK will warn or refuse, as it would for any library.
        }
    }

    /** For the command of a release without {@code spans=}. */
    public static void begin(SocketChannel channel, boolean besideAnotherCopy) {
        begin(channel, besideAnotherCopy, null);
    }

    public static void begin(
            SocketChannel channel, boolean besideAnotherCopy, @Nullable Instrumentation instrumentation) {
        thread("sonde-attach", new AttachSession(channel, besideAnotherCopy, instrumentation)::serve)
                .start();
    }

    private static Thread thread(String name, Runnable work) {
        Thread thread = new Thread(null, work, name, 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        // The program's own handler must not hear of anything.
        thread.setUncaughtExceptionHandler((_, _) -> {});
        Recordings.leaveOut(thread);
        return thread;
    }

    private void serve() {
        try (channel) {
            try {
                answer();
            } catch (RuntimeException | Error e) {
                boolean forUsers = e instanceof IllegalArgumentException
                        || e instanceof IllegalStateException
                        || e instanceof UnsupportedOperationException;
                String message = e.getMessage();
                send(Message.of(Message.FAILED, forUsers && message != null ? message : e.toString()));
            }
        } catch (IOException _) {
            // The command is gone.
        }
    }

    private void answer() throws IOException {
        Message opening = Message.readFrom(channel);
        if (opening == null) {
            return;
        }
        if (opening.kind() == Message.INSPECT) {
            ThreadFilter.of(opening.words()).describe(text -> send(Message.of(Message.TEXT, text)));
        } else {
            List<String> words = new ArrayList<>(opening.words());
            String spans =
                    words.getLast().startsWith(SPANS) ? words.removeLast().substring(SPANS.length()) : null;
            record(words.stream().map(RecordingConfig::parse).toList(), spans, opening.kind() == Message.RECORD);
        }
        send(Message.of(Message.DONE));
    }

    private void record(List<RecordingConfig> requests, @Nullable String spans, boolean delivers) throws IOException {
        Thread server = Thread.currentThread();
        Thread hook = thread("sonde-attach-exit", () -> handOverAtExit(server));
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            AgentRecording recordings = AgentRecording.start(requests, spans, instrumentation);
            List<ProfileData> profiles;
            boolean wanted;
            try {
                send(Message.of(Message.STARTED));
                wanted = awaitEnd(recordings);
            } finally {
                profiles = stop(recordings);
            }
            if (exiting) {
                send(Message.of(Message.EXITING));
            }
            if (delivers && (wanted || exiting)) {
                for (ProfileData data : profiles) {
                    deliver(noted(data));
                }
            }
        } finally {
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException _) {
                // It is running, and waits for this thread.
            }
        }
    }

    private List<ProfileData> stop(AgentRecording recordings) {
        try {
            return recordings.stop();
        } finally {
            if (!exiting) {
                recordings.restoreMethods();
            }
        }
    }

    /** Whether the command asked for the end, rather than going away. */
    private boolean awaitEnd(AgentRecording recordings) throws IOException {
        thread("sonde-attach-read", this::readOrders).start();
        Message next = nextOrder();
        while (next.kind() == Message.TABLE) {
            View view = new View(
                    next.words().stream().filter(word -> !word.isEmpty()).toList());
            String tables = view.text(recordings.snapshot().stream()
                    .map(this::noted)
                    .map(view::select)
                    .toList());
            send(Message.of(Message.TEXT, tables));
            next = nextOrder();
        }
        return next.kind() != NO_MORE.kind();
    }

    private void readOrders() {
        try {
            for (Message next; (next = Message.readFrom(channel)) != null; ) {
                orders.add(next);
            }
        } catch (IOException _) {
            // The command is gone, or the session is over.
        } finally {
            orders.add(NO_MORE);
        }
    }

    private Message nextOrder() throws IOException {
        try {
            return orders.take();
        } catch (InterruptedException e) {
            throw new IOException(e);
        }
    }

    private void handOverAtExit(Thread server) {
        exiting = true;
        orders.add(NO_MORE);
        try {
            server.join(MAX_FAREWELL);
        } catch (InterruptedException _) {
            // The program's exit comes first.
        }
    }

    private ProfileData noted(ProfileData data) {
        Provenance made = data.provenance();
        List<String> notes = new ArrayList<>(made.notes());
        if (Vm.running().isSlowedByJvmti()) {
            notes.add(JVMTI_NOTE);
        }
        if (besideAnotherCopy) {
            notes.add(OTHER_COPY_NOTE);
        }
        return data.with(made.withNotes(notes));
    }

    private void deliver(ProfileData data) throws IOException {
        OutputStream out = new BufferedOutputStream(new Parts(), MAX_PART);
        Formats.write(List.of(data), Path.of(CARRIER), out);
        out.flush();
        send(Message.of(Message.END_OF_PROFILE));
    }

    private void send(Message message) throws IOException {
        message.writeTo(channel);
    }

    private final class Parts extends OutputStream {
        @Override
        public void write(int one) throws IOException {
            write(new byte[] {(byte) one}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            send(new Message(Message.PART, ByteBuffer.wrap(bytes, offset, length)));
        }
    }
}
