package dev.sonde.codec.pprof;

import java.util.Set;

/** The labels that Sonde itself gives a sample. Saved files hold these names. */
public final class LabelKeys {
    public static final String THREAD_ID = "thread.id";
    public static final String THREAD_NAME = "thread.name";
    public static final String THREAD_STATE = "thread.state";
    static final String TIMESTAMP = "end_timestamp_ns";
    public static final String FLAW = "sonde.flaw";

    /** Stands before a user's label whose key would be taken for one of the above. */
    static final String ESCAPE = "label.";

    private static final Set<String> RESERVED = Set.of(THREAD_ID, THREAD_NAME, THREAD_STATE, TIMESTAMP, FLAW);

    private LabelKeys() {}

    public static String escaped(String key) {
        return RESERVED.contains(key) || key.startsWith(ESCAPE) ? ESCAPE + key : key;
    }
}
