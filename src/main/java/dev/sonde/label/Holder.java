package dev.sonde.label;

import org.jspecify.annotations.Nullable;

/** One thread's chain of labels and tasks. Only that thread changes it. */
final class Holder {
    /**
     * The switches of the {@link Roster}, which is not even loaded while they are off. Where the native core is sure
     * not to serve, it is open from the start, so that labels from before the first recording count.
     */
    static volatile boolean rostered =
            !"Linux".equals(System.getProperty("os.name")) || !"amd64".equals(System.getProperty("os.arch"));

    static volatile boolean keepingPast;

    /** How the core tells this from the values of other thread-locals. */
    final long mark = Labels.MARK;

    /** Volatile for the signal handler's sake: the JIT would drop a store that the next one overwrites. */
    volatile @Nullable Link innermost;

    /** These two serve the {@link Roster}, and are null unless it asks for them. */
    volatile @Nullable Thread thread;

    volatile Roster.@Nullable Past past;

    /** These two serve {@link Births}: an id that is older than this thread's next child, and what to keep alive. */
    long lastId;

    @Nullable
    Holder standIn;

    Holder(@Nullable Link innermost) {
        this.innermost = innermost;
    }

    void set(@Nullable Link next) {
        if (keepingPast) {
            Roster.note(this, next);
        } else if (past != null) {
            past = null;
        }
        innermost = next;
    }
}
