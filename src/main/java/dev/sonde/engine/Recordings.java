package dev.sonde.engine;

import dev.sonde.core.Way;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Recordings of several metrics that begin and end together. Only one thread at a time may turn or stop them. */
public final class Recordings {
    private final List<Recording> all = new ArrayList<>();

    /** Where each metric's last period ended. */
    private final Map<Metric, Instant> turns = new EnumMap<>(Metric.class);

    private @Nullable BeforeShutdownHooks atExit;

    private Recordings() {}

    /** Starts all of them or none. It throws what {@link Engine#start} does. */
    public static Recordings start(List<Request> requests) {
        Recordings recordings = new Recordings();
        try {
            for (Request request : requests) {
                recordings.all.add(Engine.prepare(request, null));
            }
        } catch (RuntimeException | Error e) {
            recordings.all.forEach(Recording::begin);
            recordings.stop();
            throw e;
        }
        for (Recording recording : recordings.all) {
            // The program's hooks may release what was live all its life.
            if (isLevel(recording) && recording.way() != Way.PORTABLE) {
                recordings.atExit = BeforeShutdownHooks.add(recording::stop);
            }
        }
        recordings.all.forEach(Recording::begin);
        return recordings;
    }

    public List<Dataset> snapshot() {
        return all.stream().map(Recording::snapshot).toList();
    }

    /** All end first, so that none holds the cost of finishing another. */
    public List<Dataset> stop() {
        all.forEach(Recording::end);
        if (atExit != null) {
            atExit.cancel();
        }
        return all.stream().map(recording -> sinceTurn(recording.stop())).toList();
    }

    /**
     * Ends a period and begins the next, and lets go of the ended one's samples. Live memory is a level and not a flow,
     * so its profile goes on: each period gives all that is alive at its end, whenever that was allocated.
     */
    public List<Dataset> turn() {
        List<Recording> before = List.copyOf(all);
        for (int i = 0; i < all.size(); i++) {
            Recording old = all.get(i);
            if (!isLevel(old)) {
                all.set(i, old.branch(Objects.requireNonNullElse(old.request().scope(), Request.Scope.JVM)));
                old.end();
            }
        }
        List<Dataset> period = new ArrayList<>();
        for (Recording old : before) {
            if (isLevel(old)) {
                period.add(old.snapshot());
            } else {
                Dataset data = sinceTurn(old.stop());
                turns.put(data.metric(), data.start().plus(data.duration()));
                period.add(data);
            }
        }
        return period;
    }

    private static boolean isLevel(Recording recording) {
        return recording.request().metric() == Metric.LIVE;
    }

    /** A period begins a moment before the last one ends, so that there is no gap. This takes off the overlap. */
    private Dataset sinceTurn(Dataset data) {
        Instant turn = turns.get(data.metric());
        if (turn == null) {
            return data;
        }
        List<Event> after = data.events().stream()
                .filter(event -> event.count() > 1 || event.time().isAfter(turn))
                .toList();
        Duration duration = Duration.between(turn, data.start().plus(data.duration()));
        return new Dataset(data.metric(), data.interval(), turn, duration, after, data.provenance());
    }
}
