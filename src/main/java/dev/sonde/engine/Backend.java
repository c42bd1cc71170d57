package dev.sonde.engine;

import dev.sonde.store.Dataset;
import java.util.function.Supplier;

/** What a recording needs of the sampler that feeds it. */
interface Backend {
    /** Runs work that touches a recording's samples, and waits for it. */
    Dataset call(Recording recording, Supplier<Dataset> work);

    /** Any thread may read it while there is a recording. */
    Meter meter();

    /** The system's id of the calling thread, if samples bear such ids; else 0. */
    int systemId();

    /** Takes in a recording that needs nothing new of the clocks. Any thread may call it. */
    void join(Recording recording);

    /** Has the thread of a recording's task observed from now on. Any thread may call it. */
    default void follow(Recording recording) {}

    /** What the recording holds up to the meter's reading. Only within {@link #call}. */
    Dataset snapshot(Recording recording, Meter meter);

    /** The same, and the recording gets no more. */
    Dataset remove(Recording recording, Meter meter);
}
