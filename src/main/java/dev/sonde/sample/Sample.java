package dev.sonde.sample;

import java.time.Instant;
import java.util.List;
import java.util.Map;

/** One observation of a thread, or several like ones that were merged to bound memory. */
public interface Sample {
    /** How far the stack of a sample can be trusted. */
    enum Accuracy {
        /** The whole stack, at the instant of the sample. */
        EXACT,
        /** A whole stack, but taken a little later, where the thread could stop. */
        BIASED,
        /** Only the frames that are sure, under a frame that names the failure. */
        PARTIAL
    }

    /** The stack, innermost frame first. */
    List<CallFrame> frames();

    /** The nanoseconds or bytes that this sample stands for, over all of its {@link #count()}. */
    long weight();

    /** The number of observations: 1 unless like ones were merged. */
    long count();

    /** When the sample, or the first of the merged ones, was taken. For a live object, that is its birth. */
    Instant time();

    /**
     * The thread's {@link Thread#threadId()}. A thread that Java does not know, such as a collector's, has its
     * system id, negated. It is 0 where the thread is not known.
     */
    long threadId();

    /** The thread's name when the sample was taken. */
    String threadName();

    /** The thread's state when the sample was taken. */
    Thread.State state();

    /** The labels that the thread carried. */
    Map<String, String> labels();

    /** How far {@link #frames()} can be trusted. */
    Accuracy accuracy();
}
