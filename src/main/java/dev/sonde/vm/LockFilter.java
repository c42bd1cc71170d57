package dev.sonde.vm;

/** Java's part in telling which threads wait for a lock. */
public interface LockFilter {
    /** False only if the thread waits for none. The core has the last word. */
    boolean mayWait(Thread thread);

    /** Called now and then. */
    default void refresh() {}
}
