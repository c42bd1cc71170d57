package dev.sonde.hotspot;

import dev.sonde.core.Observer;
import dev.sonde.store.Locks;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** Tells an observer the classes on which locks park their threads: the JDK's, and the program's once they are met. */
public final class LockClasses {
    private record Known(WeakReference<Class<?>> type, long klass) {}

    private final Locks locks = new Locks();
    private final List<Known> known = new ArrayList<>();
    private final Internals internals;
    private final Observer observer;

    public LockClasses(Internals internals, Observer observer) {
        this.internals = internals;
        this.observer = observer;
        add(StampedLock.class);
        for (Class<?> lock : List.of(ReentrantLock.class, ReentrantReadWriteLock.class)) {
            for (Class<?> nested : lock.getDeclaredClasses()) {
                if (nested.getName().endsWith("Sync")) {
                    add(nested);
                }
            }
        }
    }

    public void learnFrom(Thread thread) {
        Object lock = locks.parkedOn(thread);
        if (lock != null && known.size() < Observer.MAX_LOCK_CLASSES && !knows(lock.getClass())) {
            add(lock.getClass());
        }
    }

    /** The address of an unloaded class may become another's. */
    public void dropUnloaded() {
        for (int i = known.size() - 1; i >= 0; i--) {
            if (known.get(i).type.refersTo(null)) {
                known.remove(i);
                publish();
            }
        }
    }

    private boolean knows(Class<?> type) {
        for (Known entry : known) {
            if (entry.type.refersTo(type)) {
                return true;
            }
        }
        return false;
    }

    private void add(Class<?> type) {
        known.add(new Known(new WeakReference<>(type), HotSpot.klassOf(type, internals)));
        publish();
    }

    private void publish() {
        long[] classes = new long[known.size()];
        for (int i = 0; i < classes.length; i++) {
            classes[i] = known.get(i).klass;
        }
        observer.setLockClasses(classes);
    }
}
