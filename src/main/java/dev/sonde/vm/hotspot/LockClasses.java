package dev.sonde.vm.hotspot;

import dev.sonde.core.Observer;
import dev.sonde.model.LockTypes;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.LockFilter;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.AbstractOwnableSynchronizer;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;

/** Tells an observer the classes on which locks park their threads: the JDK's, and the program's once they are met. */
final class LockClasses implements LockFilter {
    private record Known(WeakReference<Class<?>> type, long klass) {}

    private final LockTypes locks = new LockTypes();
    private final List<Known> known = new ArrayList<>();
    private final JdkInternals internals;
    private final Observer observer;

    LockClasses(JdkInternals internals, Observer observer) {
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

    @Override
    public boolean mayWait(Thread thread) {
        Object lock = locks.parkedOn(thread);
        if (lock != null && known.size() < Observer.MAX_LOCK_CLASSES && !knows(lock.getClass())) {
            add(lock.getClass());
        }
        return true;
    }

    /** The address of an unloaded class may become another's. */
    @Override
    public void refresh() {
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
        known.add(new Known(
                new WeakReference<>(type),
                HotSpot.klassOf(type, internals) | (AbstractOwnableSynchronizer.class.isAssignableFrom(type) ? 1 : 0)));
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
