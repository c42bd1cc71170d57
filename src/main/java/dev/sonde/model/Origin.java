package dev.sonde.model;

import java.util.Map;

/** Whose sample it is. Many samples share one. */
public record Origin(long threadId, String threadName, Thread.State state, Map<String, String> labels) {
    /** For samples whose thread is not known, as in collapsed text. */
    public static final Origin UNKNOWN = new Origin(0, "", Thread.State.RUNNABLE, Map.of());
}
