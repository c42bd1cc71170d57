package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import java.lang.foreign.Arena;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The core's reading of one thread, in the form that {@code inspect.c} describes. It holds the program's objects. */
public final class RawStack {
    /** Each variable costs a safepoint, so this bounds how long a thread is held. */
    public static final int MAX_VARIABLES = 1024;

    /** Without it, two threads could suspend each other, or one could resume a thread that another still reads. */
    private static final Object ONE_AT_A_TIME = new Object();

    private static final long WITHHELD = -1;

    private final String text;
    private final @Nullable Object[] objects;

    private RawStack(String text, @Nullable Object[] objects) {
        this.text = text;
        this.objects = objects;
    }

    /**
     * Reads a thread, after {@link Core#attach}. The first call takes a JVMTI environment.
     *
     * @param entry if the thread is the current one, the frames down to this class's are left out
     * @return null if the VM withholds local variables
     */
    public static @Nullable RawStack read(Thread thread, Class<?> entry) {
        // Linking the downcall is slow, and may park, which would clear the blocker.
        var _ = sonde_h.sonde_inspect$handle();
        Thread self = Thread.currentThread();
        @Nullable Object[] objects = new Object[1 + MAX_VARIABLES];
        objects[0] = thread;
        long outcome;
        // A downcall cannot pass objects, and the blocker is a field that any thread has to spare while it runs.
        Object blocker = LockSupport.getBlocker(self);
        try (Arena arena = Arena.ofConfined()) {
            long request = thread.threadId() == self.threadId()
                    ? arena.allocateFrom(entry.descriptorString()).address()
                    : 0;
            synchronized (ONE_AT_A_TIME) {
                LockSupport.setCurrentBlocker(objects);
                outcome = sonde_h.sonde_inspect(request);
            }
        } finally {
            LockSupport.setCurrentBlocker(blocker);
        }
        if (outcome < WITHHELD) {
            throw new IllegalStateException("There is too little memory or stack left to inspect a thread.");
        }
        return outcome == WITHHELD ? null : new RawStack((String) Objects.requireNonNull(objects[0]), objects);
    }

    public String[] fields() {
        return text.split("\\.", 0);
    }

    public @Nullable Object object(int index) {
        return objects[index];
    }
}
