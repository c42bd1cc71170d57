package dev.sonde.sample;

/** One frame of a sampled stack. A frame that stands for a failure or a cut has its name in square brackets. */
public interface CallFrame {
    /** How the frame's code was running. */
    enum Kind {
        /** A Java method in the interpreter. */
        INTERPRETED,
        /** A Java method that the JIT compiled. */
        COMPILED,
        /** A Java method that the JIT compiled into its caller. */
        INLINED,
        /** A function of a native library, or a Java method declared {@code native}. */
        NATIVE,
        /** Code that the VM generated for itself, or a frame that stands for a failure or a cut. */
        STUB,
        /** A function of the operating system's kernel. */
        KERNEL,
        /** Not code, but the class of an allocated object or of a lock. */
        TYPE
    }

    /** The full name, such as {@code java.util.HashMap.get}. */
    String name();

    /** The class, such as {@code java.util.Map$Entry}; empty outside Java code. */
    String className();

    /** The method's or function's name, without its class. */
    String methodName();

    /** The method's descriptor, such as {@code (I)V}; empty where it is not known. */
    String descriptor();

    /** The line in the source file, or -1 where it is not known. */
    int line();

    /** How the frame's code was running. */
    Kind kind();
}
