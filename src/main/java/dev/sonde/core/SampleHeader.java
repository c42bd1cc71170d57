package dev.sonde.core;

/** What decides which recordings a sample counts for, however it was taken. */
public interface SampleHeader {
    /** By {@link System#nanoTime()}. */
    long time();

    /** Time in the kernel, since the thread's last sample, that perf would not sample; or a counter's lost events. */
    long hidden();

    /** 0 where it is not known. */
    int systemId();

    boolean isVirtual();

    /** Whether the thread is one of the VM's own, which runs no Java code. */
    boolean isVms();
}
