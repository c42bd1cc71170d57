package dev.sonde.label;

import dev.sonde.core.Platform;
import java.lang.ref.WeakReference;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One thread's chain of labels and tasks. Only that thread changes it. */
final class ThreadLabels {
    /**
     * The switches of the {@link LabelRegistry}, which is not even loaded while they are off. Where the native core is sure
     * not to serve, it is open from the start, so that labels from before the first recording count.
     */
    static volatile boolean registryOpen = Platform.running() == null;

    static volatile boolean keepingHistory;

    /** How the core tells a holder from the values of other thread-locals. */
    private static final AtomicLong OWN_MARK = new AtomicLong(Labels.MARK);

    // identity.c knows the first two places, and the size.
    private static final int MARK = 0;
    private static final int INNERMOST = 1;
    private static final int THREAD = 2;
    private static final int PAST = 3;
    private static final int LAST_ID = 4;
    private static final int STAND_IN = 5;
    private static final int SIZE = 6;

    final @Nullable Object[] slots;

    private ThreadLabels(@Nullable Object[] slots) {
        this.slots = slots;
    }

    static ThreadLabels with(@Nullable LabelNode innermost) {
        ThreadLabels holder = new ThreadLabels(new Object[SIZE]);
        holder.slots[MARK] = OWN_MARK;
        // Atomic for the signal handler's sake: the JIT would drop a plain store that the next one overwrites.
        holder.slots[INNERMOST] = new AtomicReference<@Nullable Object>(LabelNode.stored(innermost));
        holder.slots[PAST] = new AtomicReference<@Nullable Object>();
        return holder;
    }

    static ThreadLabels of(Object stored) {
        return new ThreadLabels((Object[]) stored);
    }

    static @Nullable ThreadLabels behind(@Nullable WeakReference<Object> reference) {
        Object stored = reference == null ? null : reference.get();
        return stored == null ? null : of(stored);
    }

    WeakReference<Object> weakly() {
        return new WeakReference<>(slots);
    }

    @SuppressWarnings("unchecked")
    private AtomicReference<@Nullable Object> cell(int place) {
        return (AtomicReference<@Nullable Object>) Objects.requireNonNull(slots[place]);
    }

    @Nullable
    LabelNode innermost() {
        return LabelNode.of(storedChain());
    }

    @Nullable
    Object storedChain() {
        return cell(INNERMOST).get();
    }

    /** @param next a chain as it is stored */
    void set(@Nullable Object next) {
        if (keepingHistory) {
            cell(PAST).set(LabelRegistry.extended(this, LabelNode.of(next)).slots);
        } else if (cell(PAST).get() != null) {
            cell(PAST).set(null);
        }
        cell(INNERMOST).setRelease(next);
    }

    /** This and the past serve the {@link LabelRegistry}, and are null unless it asks for them. */
    @Nullable
    Thread thread() {
        return (Thread) slots[THREAD];
    }

    void belongTo(Thread thread) {
        slots[THREAD] = thread;
    }

    @Nullable
    LabelHistory past() {
        return LabelHistory.of(cell(PAST).get());
    }

    /** Notes, for {@link NewThreadIds}, an id that is older than this thread's next child, and gives the one before. */
    long replaceLastId(long id) {
        long last = slots[LAST_ID] instanceof Long known ? known : 0;
        slots[LAST_ID] = id;
        return last;
    }

    void keepAlive(ThreadLabels standIn) {
        slots[STAND_IN] = standIn.slots;
    }
}
