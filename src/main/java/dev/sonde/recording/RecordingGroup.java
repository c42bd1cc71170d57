package dev.sonde.recording;

import dev.sonde.config.RecordingConfig;
import dev.sonde.model.Event;
import dev.sonde.model.Metrics;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Recordings of several metrics that begin and end together. Only one thread at a time may turn or stop them. */
public final class RecordingGroup {
    private final List<Recording> all = new ArrayList<>();

    /** Where each metric's last period ended. */
    private final Map<Metric, Instant> turns = new EnumMap<>(Metric.class);

    private @Nullable ShutdownSteps atExit;

    private RecordingGroup() {}

    /** Starts all of them or none. It throws what {@link Recordings#start} does. */
    public static RecordingGroup start(List<RecordingConfig> configs) {
        RecordingGroup recordings = new RecordingGroup();
        try {
            for (RecordingConfig config : configs) {
                recordings.all.add(Recordings.prepare(config, null));
            }
        } catch (RuntimeException | Error e) {
            recordings.all.forEach(Recording::begin);
            recordings.stop();
            throw e;
        }
        for (Recording recording : recordings.all) {
            // The program's hooks may release what was live all its life.
            if (isLevel(recording)) {
                recordings.atExit = ShutdownSteps.beforeHooks(recording.engine(), recording::stop);
            }
        }
        for (Recording recording : recordings.all) {
            recording.begin();
        }
        return recordings;
    }

    public List<ProfileData> snapshot() {
        return all.stream().map(Recording::snapshot).toList();
    }

    /** Leaves out {@code live}, whose snapshot would force a collection. */
    public List<ProfileData> snapshotWithoutCollection() {
        return all.stream()
                .filter(recording -> recording.config().metric() != Metric.LIVE)
                .map(Recording::snapshot)
                .toList();
    }

    public List<Metric> metrics() {
        return all.stream().map(recording -> recording.config().metric()).toList();
    }

    /** All end first, so that none holds the cost of finishing another. */
    public List<ProfileData> stop() {
        for (Recording recording : all) {
            recording.end();
        }
        if (atExit != null) {
            atExit.cancel();
        }
        List<ProfileData> profiles = new ArrayList<>();
        for (Recording recording : all) {
            profiles.add(sinceTurn(recording.stop()));
        }
        return profiles;
    }

    /**
     * Ends a period and begins the next, and lets go of the ended one's samples. Live memory is a level and not a flow,
     * so its profile goes on: each period gives all that is alive at its end, whenever that was allocated.
     */
    public List<ProfileData> turn() {
        List<Recording> before = List.copyOf(all);
        for (int i = 0; i < all.size(); i++) {
            Recording old = all.get(i);
            if (!isLevel(old)) {
                all.set(i, old.branch(Objects.requireNonNullElse(old.config().scope(), RecordingConfig.Scope.JVM)));
                old.end();
            }
        }
        List<ProfileData> period = new ArrayList<>();
        for (Recording old : before) {
            if (isLevel(old)) {
                period.add(old.snapshot());
            } else {
                ProfileData data = sinceTurn(old.stop());
                turns.put(data.metric(), data.start().plus(data.duration()));
                period.add(data);
            }
        }
        return period;
    }

    private static boolean isLevel(Recording recording) {
        return Metrics.isLevel(recording.config().metric());
    }

    /** A period begins a moment before the last one ends, so that there is no gap. This takes off the overlap. */
    private ProfileData sinceTurn(ProfileData data) {
        Instant turn = turns.get(data.metric());
        if (turn == null) {
            return data;
        }
        List<Event> after = data.events().stream()
                .filter(event -> event.count() > 1 || event.time().isAfter(turn))
                .toList();
        Duration duration = Duration.between(turn, data.start().plus(data.duration()));
        return new ProfileData(data.metric(), data.interval(), turn, duration, after, data.provenance());
    }
}
