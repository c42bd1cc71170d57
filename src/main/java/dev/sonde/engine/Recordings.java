package dev.sonde.engine;

import dev.sonde.store.Dataset;
import java.util.ArrayList;
import java.util.List;

/** Recordings of several metrics that begin and end together. */
public final class Recordings {
    private final List<Recording> all = new ArrayList<>();

    private Recordings() {}

    /** Starts all of them or none. It throws what {@link Engine#start} does. */
    public static Recordings start(List<Request> requests) {
        Recordings recordings = new Recordings();
        try {
            for (Request request : requests) {
                recordings.all.add(Engine.start(request));
            }
        } catch (RuntimeException | Error e) {
            recordings.stop();
            throw e;
        }
        return recordings;
    }

    public List<Dataset> snapshot() {
        return all.stream().map(Recording::snapshot).toList();
    }

    /** All end first, so that none holds the cost of finishing another. */
    public List<Dataset> stop() {
        all.forEach(Recording::end);
        return all.stream().map(Recording::stop).toList();
    }
}
