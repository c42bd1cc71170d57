package dev.sonde.vm;

import java.util.List;

/**
 * How far JVMTI could read local variables. It is found out without taking an environment, which may slow virtual
 * threads for good.
 *
 * @param granted false unless an agent asked for local variables, or for a debugger's events, at start-up
 */
public record LocalsSupport(boolean granted, Doubt ofPlatformThreads, Doubt ofVirtualThreads) {
    /** Without it, OpenJ9's compiled code gives zero for a variable that it no longer needs. */
    public static final String OPENJ9_FLAG = "-Xjit:disableOSR";

    /** Values that may also stand for a variable that the JIT has left out, and the note that says so. */
    public record Doubt(List<String> values, String note) {
        public static final Doubt NONE = new Doubt(List.of(), "");
    }

    public Doubt doubtAbout(Thread thread) {
        return thread.isVirtual() ? ofVirtualThreads : ofPlatformThreads;
    }
}
