package dev.sonde.source;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.Clocks;
import dev.sonde.model.Units;
import java.util.ArrayList;
import java.util.List;

/** Tells the reader of a profile which clock took its samples, and why that one. */
final class ClockNote {
    private static final int EPERM = 1;
    private static final int EACCES = 13;
    private static final int EBUSY = 16;
    private static final int EMFILE = 24;

    private ClockNote() {}

    /** @param achieved the mean interval between the samples, or 0 */
    static String of(RecordingConfig config, long achieved, Clocks clocks) {
        String asked = Units.weight(config.metric(), config.interval());
        String every = achieved > config.interval() + config.interval() / 4
                ? "Clock: every " + Units.weight(config.metric(), achieved) + " (" + asked + " was asked for)"
                : "Clock: every " + asked;
        String source = "by " + kinds(clocks) + '.' + reason(clocks);
        return switch (config.metric()) {
            case CPU -> every + " of a thread's CPU time, " + source;
            case WALL ->
                every + ", for all threads but the JDK's idle services, or a weighted few of many. Running threads'"
                        + " stacks are taken " + source + untracked();
            case LOCK ->
                every + ", for the threads that wait for a lock then, or a weighted few of many." + untracked();
            case ALLOC, LIVE -> every + " that a thread allocates, on average.";
            case NATIVEMEM, NATIVELIVE ->
                every + " that a thread takes from malloc, its relatives or mmap, on average.";
            default -> every + ' ' + config.metric() + " of a thread, by perf_event_open, in user mode only.";
        };
    }

    private static String untracked() {
        return "false".equalsIgnoreCase(System.getProperty("jdk.trackAllThreads"))
                ? " Virtual threads outside an executor are missing. Fix: drop -Djdk.trackAllThreads=false."
                : "";
    }

    private static String kinds(Clocks clocks) {
        List<String> kinds = new ArrayList<>();
        if (clocks.perf() || (clocks.triggers() && !clocks.perfWithoutKernel())) {
            kinds.add("perf_event_open");
        }
        if (clocks.perfWithoutKernel()) {
            kinds.add("perf_event_open, in user mode only");
        }
        if (clocks.timers()) {
            kinds.add("POSIX timers, which fire no faster than the kernel's tick and are weighted by overruns");
        }
        return kinds.isEmpty() ? "a signal" : String.join(" and ", kinds);
    }

    private static String reason(Clocks clocks) {
        return switch (clocks.perfError()) {
            case 0 -> clocks.timers() ? " Timers were asked for." : "";
            case EPERM, EACCES ->
                " perf is restricted here. Fix: 'sysctl kernel.perf_event_paranoid=1', and in a container"
                        + " allow perf_event_open.";
            case EBUSY -> " perf needs SIGSTKFLT or SIGPWR, which others have taken.";
            case EMFILE -> " perf would have taken too many file descriptors. Fix: raise 'ulimit -n'.";
            default -> " perf failed with errno " + clocks.perfError() + ".";
        };
    }
}
