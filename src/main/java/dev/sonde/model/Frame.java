package dev.sonde.model;

import dev.sonde.sample.CallFrame;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one kind of {@link CallFrame}. It keeps its hash, since every sampled frame is looked up by it. */
public final class Frame implements CallFrame {
    public static final int NO_LINE = -1;
    public static final Frame TRUNCATED = marker("truncated");
    public static final Frame PINNED = marker("pinned");

    public static final Frame DELAYS_SAFEPOINT = marker("delays safepoint");

    private static final List<String> JDK = List.of("java.", "javax.", "jdk.", "sun.", "com.sun.");

    private final String name;
    private final String className;
    private final String methodName;
    private final String descriptor;
    private final int line;
    private final Kind kind;
    private final int hash;

    private Frame(String name, String className, String methodName, String descriptor, int line, Kind kind) {
        this.name = name;
        this.className = className;
        this.methodName = methodName;
        this.descriptor = descriptor;
        this.line = line;
        this.kind = kind;
        this.hash = ((name.hashCode() * 31 + descriptor.hashCode()) * 31 + line) * 31 + kind.hashCode();
    }

    /** A frame of a Java method. */
    public static Frame method(String className, String methodName, String descriptor, int line, Kind kind) {
        return new Frame(className + '.' + methodName, className, methodName, descriptor, line, kind);
    }

    /** A frame of code that belongs to no class. */
    public static Frame function(String name, Kind kind) {
        return new Frame(name, "", name, "", NO_LINE, kind);
    }

    /** A frame that stands for a failure, a cut or a thread: {@code [text]}. */
    public static Frame marker(String text) {
        return function('[' + text + ']', Kind.STUB);
    }

    /** The same method at another place. The two frames share their strings. */
    public Frame at(int line, Kind kind) {
        return new Frame(name, className, methodName, descriptor, line, kind);
    }

    public boolean isInJdk() {
        for (String prefix : JDK) {
            if (className.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public String className() {
        return className;
    }

    @Override
    public String methodName() {
        return methodName;
    }

    @Override
    public String descriptor() {
        return descriptor;
    }

    @Override
    public int line() {
        return line;
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return this == other
                || (other instanceof Frame that
                        && hash == that.hash
                        && line == that.line
                        && kind == that.kind
                        && name.equals(that.name)
                        && className.equals(that.className)
                        && descriptor.equals(that.descriptor));
    }

    @Override
    public int hashCode() {
        return hash;
    }

    @Override
    public String toString() {
        return Printable.of(line == NO_LINE ? name : name + ':' + line);
    }
}
