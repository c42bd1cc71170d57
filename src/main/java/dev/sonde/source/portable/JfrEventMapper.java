package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import java.util.Map;
import java.util.function.Consumer;
import jdk.jfr.consumer.RecordedEvent;

/** Makes samples of one kind of Flight Recorder's events. One thread at a time hands them in. */
public interface JfrEventMapper {
    /** The name of the events' type. */
    String event();

    /** The settings for that type, which may change. */
    Map<String, String> settings();

    /** Takes an event that began at this time, by {@link System#nanoTime()}. */
    void take(RecordedEvent event, long time, Consumer<DecodedSample> out);

    /** Comes before the recording is copied for the sake of its latest events. */
    default void beforeCatchingUp() {}

    /** Comes when the copy's events have been taken. */
    default void afterCatchingUp() {}

    /** Learns that all events from before this time have come. */
    default void reach(long time, Consumer<DecodedSample> out) {}

    /** Whether events that have yet to come could change a profile. */
    default boolean awaitsEvents() {
        return true;
    }

    /** The interval at which the samples are taken, if they have one. */
    default long samplingInterval() {
        return Long.MAX_VALUE;
    }
}
