package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import dev.sonde.bindings.sonde_observer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Has the core observe other threads, for wall time or lock waits, while a session is open. */
public final class Observer {
    public static final int MAX_TASK_THREADS = sonde_h.SONDE_MAX_SUBJECTS();
    public static final int MAX_LOCK_CLASSES = sonde_h.SONDE_MAX_LOCK_CLASSES();

    private static final long OWNERS_WANTED_NANOS = 10_000_000_000L;

    /** Some threads, each of which stands for so many. */
    public record Choice(List<Thread> threads, double weight) {
        public static final Choice NONE = new Choice(List.of(), 0);
    }

    private final Arena arena = Arena.ofAuto();
    private final MemorySegment request = arena.allocate(sonde_h.SONDE_OBSERVER_SIZE(), Long.BYTES);
    private final MemorySegment lockClasses = arena.allocate((MAX_LOCK_CLASSES + 1L) * Long.BYTES, Long.BYTES);
    private final StructFields fields = new StructFields(request);

    public Observer(boolean ofLocks, long interval) {
        fields.set(sonde_observer.source$offset(), ofLocks ? sonde_h.SONDE_LOCK() : sonde_h.SONDE_WALL());
        fields.set(sonde_observer.interval$offset(), interval);
        fields.set(sonde_observer.lock_classes$offset(), lockClasses.address());
        // Linking a downcall may park, which would clear the blocker.
        var _ = sonde_h.sonde_observe$handle();
    }

    /** Writes a sample of a thread at once, which is for a self-check and part of no profile. */
    public static void check(Thread thread, boolean ofLocks, List<Thread> possibleOwners) {
        Observer observer = new Observer(ofLocks, 0);
        long source = observer.fields.get(sonde_observer.source$offset());
        observer.fields.set(sonde_observer.source$offset(), source | sonde_h.SONDE_CHECK());
        observer.observe(List.of(thread), List.of(), Choice.NONE, Choice.NONE, possibleOwners);
    }

    /** A thread that parks on an object of one of these, given as HotSpot's {@code Klass*}, waits for a lock. The lowest bit says that it records its owner. */
    public void setLockClasses(long[] classes) {
        StructFields table = new StructFields(lockClasses);
        for (int i = 0; i <= classes.length; i++) {
            table.set((long) i * Long.BYTES, i < classes.length ? classes[i] : 0);
        }
    }

    /**
     * Completes the open tick, if there is one, and takes further ones until one needs threads to be chosen.
     *
     * @param platform ignored where the core chooses them itself
     * @param possibleOwners virtual threads, if the core {@linkplain #wantsOwners wants them}
     * @return false after {@link #recall}, when no tick is open
     */
    public boolean observe(
            List<Thread> always, List<Thread> never, Choice platform, Choice virtual, List<Thread> possibleOwners) {
        List<Thread> subjects = new ArrayList<>(always);
        fields.set(sonde_observer.task_end$offset(), subjects.size());
        subjects.addAll(never);
        fields.set(sonde_observer.ignored_end$offset(), subjects.size());
        subjects.addAll(platform.threads);
        fields.set(sonde_observer.platform_end$offset(), subjects.size());
        subjects.addAll(virtual.threads);
        fields.set(sonde_observer.virtual_end$offset(), subjects.size());
        subjects.addAll(possibleOwners);
        fields.set(sonde_observer.owners_end$offset(), subjects.size());
        fields.set(sonde_observer.platform_weight$offset(), Math.round(platform.weight * sonde_h.SONDE_ONE_THREAD()));
        fields.set(sonde_observer.virtual_weight$offset(), Math.round(virtual.weight * sonde_h.SONDE_ONE_THREAD()));
        // A downcall cannot pass objects.
        LockSupport.setCurrentBlocker(subjects.toArray());
        try {
            return sonde_h.sonde_observe(request.address()) != 0;
        } finally {
            LockSupport.setCurrentBlocker(null);
            Reference.reachabilityFence(this);
        }
    }

    /** Whether a monitor's owner has lately been an unmounted virtual thread, which the core cannot list itself. */
    public boolean wantsOwners() {
        long wanted = fields.get(sonde_observer.owners_wanted$offset());
        return wanted != 0 && System.nanoTime() - wanted < OWNERS_WANTED_NANOS;
    }

    /** Has {@link #observe} return, now or at its next call. Any thread may call it. */
    public void recall() {
        try {
            sonde_h.sonde_recall(request.address());
        } finally {
            Reference.reachabilityFence(this);
        }
    }

    /** Whether a tick from before this time has yet to be written. Any thread may ask. */
    public boolean hasOpenTickBefore(long time) {
        long open = fields.get(sonde_observer.open_tick$offset());
        return open != 0 && open - time <= 0;
    }
}
