package dev.sonde;

import dev.sonde.model.ProfileData;
import dev.sonde.recording.Recording;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** A recording in progress. Any number may run at once, and any thread may use one. */
public final class Recorder implements AutoCloseable {
    private final Recording recording;
    private final AtomicReference<@Nullable Profile> result = new AtomicReference<>();

    Recorder(Recording recording) {
        this.recording = recording;
    }

    /** What has been recorded so far. The recording goes on. */
    public Profile snapshot() {
        Profile last = result.get();
        return last != null ? last : new Profile(recording.snapshot());
    }

    /** Ends the recording, and gives the same profile each time. */
    public Profile stop() {
        // Stopping comes first, or the loading of Profile would be in the profile.
        ProfileData data = recording.stop();
        Profile profile = new Profile(data);
        Profile earlier = result.compareAndExchange(null, profile);
        return earlier != null ? earlier : profile;
    }

    /** Ends the recording. {@link #stop()} still gives its profile. */
    @Override
    public void close() {
        stop();
    }

    @Override
    public String toString() {
        return (result.get() == null ? "Recording " : "Recorded ") + recording;
    }
}
