package dev.sonde.model;

/** Why time that was used is in no sample, and what a user can do about it. Saved files hold these names. */
public enum Loss {
    RING_FULL("came faster than Sonde's reader could follow", "use a longer interval or a smaller depth"),
    HANDLER_BUSY("came while too many threads were being sampled at once", "use a longer interval"),
    KERNEL_HIDDEN(
            "fell in the kernel, which perf hides from this user",
            "run 'sysctl kernel.perf_event_paranoid=1', or use an interval of 10ms"),
    NO_CLOCK(
            "fell on threads that got no clock, since Sonde leaves most file descriptors and queued signals to the"
                    + " program",
            "raise 'ulimit -n' and 'ulimit -i'"),
    NO_TICK(
            "fell where no tick came: in a recording shorter than its interval, or while Sonde's own thread was held up",
            "record for longer, or leave a processor free"),
    BEFORE_SAMPLING(
            "came from threads older than the recording, before the VM began to sample them",
            "start the recording first, or hand pools their work through Sonde.wrap"),
    IN_PAUSE(
            "fell in the collector's pauses, in which the portable sampler gets no stacks",
            "allocate less, or give the heap more room; Sonde's own walker shows them as [GC pause]"),
    UNSAMPLED(
            "stood for bytes that the JDK counted on threads where Flight Recorder took no sample",
            "record for longer, or do the work on the task's own thread"),
    UNTRACKED(
            "stood for blocks that came faster than they could be thinned, and were not tracked",
            "use a longer interval"),
    UNCLOCKED(
            "fell on threads that no clock reached: brief native threads, threads that block signals, or threads"
                    + " on their way in or out",
            "none is needed unless the share is large; then use a shorter interval");

    private final String reason;
    private final String fix;

    Loss(String reason, String fix) {
        this.reason = reason;
        this.fix = fix;
    }

    /** As {@link Flaw#reason}. */
    String reason() {
        return reason;
    }

    String fix() {
        return fix;
    }
}
