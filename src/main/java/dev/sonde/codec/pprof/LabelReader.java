package dev.sonde.codec.pprof;

import dev.sonde.codec.protobuf.ProtoReader;
import dev.sonde.model.Flaw;
import dev.sonde.model.Origin;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Gathers the labels of one sample after another into its thread, time, flaw and the user's own labels. */
final class LabelReader {
    private static final Map<String, Flaw> FLAWS = byName(Flaw.values());
    private static final Map<String, Thread.State> STATES = byName(Thread.State.values());

    private final Contents file;
    private final boolean sondes;
    private final Map<Origin, Origin> origins = new HashMap<>();
    private final Map<String, String> labels = new HashMap<>();
    private final long[] label = new long[Schema.LABEL_NUMBER + 1];
    private long threadId;
    private String threadName = "";
    private Thread.State state = Thread.State.RUNNABLE;
    private Flaw flaw = Flaw.NONE;
    private long time;

    LabelReader(Contents file, boolean sondes) {
        this.file = file;
        this.sondes = sondes;
    }

    private static <E extends Enum<E>> Map<String, E> byName(E[] values) {
        return Arrays.stream(values).collect(Collectors.toUnmodifiableMap(Enum::name, value -> value));
    }

    void beginSample() {
        labels.clear();
        threadId = 0;
        threadName = "";
        state = Thread.State.RUNNABLE;
        flaw = Flaw.NONE;
        time = sondes ? 0 : file.time;
    }

    void add(ProtoReader message) throws IOException {
        message.numbersInto(label);
        String key = file.string(label[Schema.LABEL_KEY]);
        String text = file.string(label[Schema.LABEL_TEXT]);
        long number = label[Schema.LABEL_NUMBER];
        switch (sondes ? key : asSondeCallsIt(key)) {
            case LabelKeys.TIMESTAMP -> time = number;
            case LabelKeys.THREAD_ID ->
                threadId = text.isEmpty() || !text.matches("\\d{1,18}") ? number : Long.parseLong(text);
            case LabelKeys.THREAD_NAME -> threadName = label[Schema.LABEL_TEXT] == 0 ? Long.toString(number) : text;
            case LabelKeys.THREAD_STATE -> state = STATES.getOrDefault(text, Thread.State.RUNNABLE);
            case LabelKeys.FLAW -> flaw = FLAWS.getOrDefault(text, Flaw.BROKEN);
            default ->
                labels.putIfAbsent(
                        sondes && key.startsWith(LabelKeys.ESCAPE) ? key.substring(LabelKeys.ESCAPE.length()) : key,
                        label[Schema.LABEL_TEXT] != 0 || (sondes && number == 0) ? text : Long.toString(number));
        }
    }

    private static String asSondeCallsIt(String key) {
        return switch (key) {
            case "thread", "thread name", "thread_name" -> LabelKeys.THREAD_NAME;
            case "thread id", "thread_id", "tid" -> LabelKeys.THREAD_ID;
            default -> key;
        };
    }

    Origin origin() {
        Origin origin = origins.get(new Origin(threadId, threadName, state, labels));
        if (origin == null) {
            origin = new Origin(threadId, threadName, state, Map.copyOf(labels));
            origins.put(origin, origin);
        }
        return origin;
    }

    Flaw flaw() {
        return flaw;
    }

    long time() {
        return time;
    }
}
