package dev.sonde.attach;

import dev.sonde.agent.View;
import dev.sonde.codec.Formats;
import dev.sonde.config.RecordingConfig;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A recording in another JVM. */
public final class RemoteRecording {
    private final Connection connection;
    private boolean exiting;

    private RemoteRecording(Connection connection, byte kind, List<RecordingConfig> requests, @Nullable String spans) {
        this.connection = connection;
        List<String> words = new ArrayList<>();
        requests.forEach(request -> words.add(request.toString()));
        if (spans != null) {
            words.add(AttachSession.SPANS + spans);
        }
        connection.send(Message.of(kind, words));
        connection.next();
    }

    /** One to {@link #stop}. */
    public static RemoteRecording record(Connection connection, List<RecordingConfig> requests) {
        return record(connection, requests, null);
    }

    /** The same, with the value of {@code spans=}. */
    public static RemoteRecording record(
            Connection connection, List<RecordingConfig> requests, @Nullable String spans) {
        return new RemoteRecording(connection, Message.RECORD, requests, spans);
    }

    /** One to ask only for {@link #tables}. */
    public static RemoteRecording watch(Connection connection, List<RecordingConfig> requests, @Nullable String spans) {
        return new RemoteRecording(connection, Message.WATCH, requests, spans);
    }

    /** Waits this long at most for the program to exit, which ends the recording. */
    public boolean exitsWithin(Duration time) {
        exiting = exiting || connection.poll(time) != null;
        return exiting;
    }

    /** What the view shows so far, unless the program has exited. */
    public Optional<String> tables(View view) {
        if (exiting) {
            return Optional.empty();
        }
        connection.send(Message.of(Message.TABLE, view.items()));
        Message answer = connection.next();
        exiting = answer.kind() == Message.EXITING;
        return exiting ? Optional.empty() : Optional.of(answer.text());
    }

    public List<ProfileData> stop() {
        // A port that gets data after it was closed resets the connection, and what was still unread is lost.
        if (!exiting) {
            connection.send(Message.of(Message.FINISH));
        }
        List<ProfileData> profiles = new ArrayList<>();
        try {
            Path file = Files.createTempFile("sonde-", AttachSession.CARRIER);
            try (FileChannel out = FileChannel.open(file, StandardOpenOption.WRITE)) {
                for (Message next = connection.next(); next.kind() != Message.DONE; next = connection.next()) {
                    while (next.kind() == Message.PART && next.body().hasRemaining()) {
                        out.write(next.body());
                    }
                    if (next.kind() == Message.END_OF_PROFILE) {
                        profiles.addAll(Formats.readAll(file, Metric.CPU));
                        out.truncate(0);
                    }
                }
            } finally {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot receive the profile in a temporary file: " + e + '.', e);
        }
        return profiles;
    }
}
