package dev.sonde.command;

/** Where the JVM enters the jar. The build compiles this one class for Java 8, so that an old JVM can be told so. */
public final class Entry {
    private Entry() {}
}
