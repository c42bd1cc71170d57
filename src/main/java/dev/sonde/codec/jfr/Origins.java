package dev.sonde.codec.jfr;

import dev.sonde.model.Origin;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes each origin of one chunk once. */
final class Origins {
    private record Key(long thread, Thread.State state, long labels) {}

    private final FileState reading;
    private final Map<Key, Origin> known = new HashMap<>();
    private final Map<Long, Origin> threads = new HashMap<>();
    private final Map<Long, Map<String, String>> labels = new HashMap<>();

    Origins(FileState reading) {
        this.reading = reading;
    }

    Origin of(JfrRecord event, Thread.State state) throws IOException {
        String field = event.has("sampledThread") ? "sampledThread" : "eventThread";
        Key key = new Key(event.number(field), state, event.number("sondeLabels"));
        Origin origin = known.get(key);
        if (origin == null) {
            if (!threads.containsKey(key.thread())) {
                threads.put(key.thread(), thread(event.constant(field)));
            }
            if (!labels.containsKey(key.labels())) {
                String text = event.text("sondeLabels");
                reading.spend(text.length());
                labels.put(key.labels(), JfrValues.labels(text));
            }
            Origin thread = threads.getOrDefault(key.thread(), Origin.UNKNOWN);
            origin = new Origin(
                    thread.threadId(), thread.threadName(), state, labels.getOrDefault(key.labels(), Map.of()));
            known.put(key, origin);
        }
        return origin;
    }

    /** A thread that Java does not know has the system's id, negated. */
    private static Origin thread(@Nullable JfrRecord thread) throws IOException {
        if (thread == null) {
            return Origin.UNKNOWN;
        }
        long id = thread.number("javaThreadId");
        String name = thread.text("javaName");
        return new Origin(
                id > 0 ? id : -thread.number("osThreadId"),
                name.isEmpty() ? thread.text("osName") : name,
                Thread.State.RUNNABLE,
                Map.of());
    }
}
