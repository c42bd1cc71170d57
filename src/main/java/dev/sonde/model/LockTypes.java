package dev.sonde.model;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/** Says which parked threads count as waiting for a lock. A latch, a semaphore or a condition is none. */
public final class LockTypes {
    /** A lock parks its threads on itself, or on a synchronizer that is nested in it. */
    private final ClassValue<Boolean> isLock = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> blocker) {
            try {
                return isLock(blocker) || isLock(blocker.getDeclaringClass());
            } catch (LinkageError e) {
                return false;
            }
        }
    };

    private static boolean isLock(@Nullable Class<?> type) {
        return type != null
                && (Lock.class.isAssignableFrom(type)
                        || ReadWriteLock.class.isAssignableFrom(type)
                        || StampedLock.class.isAssignableFrom(type));
    }

    /** What the thread is parked on, if that is a lock. */
    public @Nullable Object parkedOn(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return blocker != null && isLock.get(blocker.getClass()) ? blocker : null;
    }
}
