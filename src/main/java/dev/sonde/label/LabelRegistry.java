package dev.sonde.label;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread find another's labels and tasks without the native core. While it is open, a thread signs in when it
 * uses a label or a task, and signs in the threads that it makes under one.
 */
public final class LabelRegistry {
    /** A thread's labels, and the ids of its tasks. */
    public record Belongings(Map<String, String> labels, List<Long> tasks) {
        static final Belongings NONE = new Belongings(Map.of(), List.of());
    }

    private static final class Entry extends WeakReference<Object> {
        final long id;
        final boolean own;

        Entry(long id, ThreadLabels holder, boolean own) {
            super(holder.slots, GONE);
            this.id = id;
            this.own = own;
        }
    }

    private static final int MAX_PAST = 1024;
    private static final int MAX_LABEL = 256;

    private static final Map<Long, Entry> BY_ID = new ConcurrentHashMap<>();
    private static final ReferenceQueue<Object> GONE = new ReferenceQueue<>();

    /** Samples may come after their thread has ended, so the latest holders are kept from the collector. */
    private static final AtomicReferenceArray<@Nullable ThreadLabels> LATEST = new AtomicReferenceArray<>(1 << 15);

    private static final AtomicInteger NEXT_LATEST = new AtomicInteger();

    private static final NewThreadIds BIRTHS =
            new NewThreadIds(() -> new Thread(null, null, "", 0, false).threadId(), (holder, id) -> put(id, holder));

    private static int pastKeepers;

    private LabelRegistry() {}

    /** It stays open, since labels outlive recordings. The calling thread signs in. */
    public static void open() {
        ThreadLabels.registryOpen = true;
        Labels.holder();
    }

    /** Says that the caller begins, or ends, to need {@link #of} to answer for some seconds ago. */
    public static synchronized void keepHistory(boolean keep) {
        pastKeepers += keep ? 1 : -1;
        ThreadLabels.keepingHistory = pastKeepers > 0;
        if (keep) {
            BY_ID.values().forEach(entry -> retain(ThreadLabels.behind(entry)));
        }
        for (int i = 0; pastKeepers == 0 && i < LATEST.length(); i++) {
            LATEST.set(i, null);
        }
    }

    static void signIn(ThreadLabels own) {
        own.belongTo(Thread.currentThread());
        put(Thread.currentThread().threadId(), own);
    }

    static void signInChild(ThreadLabels maker, ThreadLabels child) {
        BIRTHS.claim(maker, child);
    }

    /** Uses up an id, which is greater than that of any thread that has been made. */
    public static long nextThreadId() {
        return BIRTHS.nextId();
    }

    /** Makes a thread of Sonde's while the program may be making its own. */
    public static Thread makeOwn(Callable<Thread> maker) throws Exception {
        return BIRTHS.makeOwn(maker);
    }

    /** For a carrier, which throws away the thread-locals that it was made with. */
    public static void disinherit(long threadId) {
        if (threadOf(threadId) == null) {
            BY_ID.remove(threadId);
        }
    }

    private static void put(long id, ThreadLabels holder) {
        for (Reference<?> gone = GONE.poll(); gone != null; gone = GONE.poll()) {
            BY_ID.remove(((Entry) gone).id, gone);
        }
        // A thread's own word beats its maker's.
        boolean own = holder.thread() != null;
        BY_ID.merge(id, new Entry(id, holder, own), (old, next) -> old.own && !own ? old : next);
        if (ThreadLabels.keepingHistory) {
            retain(holder);
        }
    }

    private static void retain(@Nullable ThreadLabels holder) {
        LATEST.set(NEXT_LATEST.getAndIncrement() & (LATEST.length() - 1), holder);
    }

    /** The past of the calling thread, whose chain is about to change. */
    static LabelHistory extended(ThreadLabels own, @Nullable LabelNode next) {
        LabelHistory known = own.past();
        LabelHistory last = known != null ? known : new LabelHistory(Long.MIN_VALUE, own.innermost(), null);
        return new LabelHistory(System.nanoTime(), next, last.length() >= 2 * MAX_PAST ? shortened(last) : last);
    }

    private static LabelHistory shortened(LabelHistory latest) {
        List<LabelHistory> kept = new ArrayList<>();
        for (LabelHistory past = latest; past != null && kept.size() < MAX_PAST; past = past.earlier()) {
            kept.add(past);
        }
        LabelHistory shorter = new LabelHistory(Long.MIN_VALUE, null, null);
        for (LabelHistory past : kept.reversed()) {
            shorter = new LabelHistory(past.time(), past.chain(), shorter);
        }
        return shorter;
    }

    private static @Nullable ThreadLabels holderOf(long threadId) {
        ThreadLabels holder = ThreadLabels.behind(BY_ID.get(threadId));
        Thread thread = holder == null ? null : holder.thread();
        return thread != null && thread.threadId() != threadId ? null : holder;
    }

    /** The thread, if it has signed in itself. */
    public static @Nullable Thread threadOf(long threadId) {
        ThreadLabels holder = holderOf(threadId);
        return holder == null ? null : holder.thread();
    }

    /** The living virtual threads that have signed in themselves. */
    public static List<Thread> virtualThreads() {
        List<Thread> threads = new ArrayList<>();
        for (Entry entry : BY_ID.values()) {
            Thread thread = threadOf(entry.id);
            if (thread != null && thread.isVirtual() && thread.isAlive()) {
                threads.add(thread);
            }
        }
        return threads;
    }

    /** What a thread had at a time by {@link System#nanoTime()}; unless the past is kept, what it has now. */
    public static Belongings of(long threadId, boolean isVirtual, long time) {
        ThreadLabels holder = holderOf(threadId);
        if (holder == null) {
            return Belongings.NONE;
        }
        LabelNode chain = holder.innermost();
        for (LabelHistory past = ThreadLabels.keepingHistory ? holder.past() : null;
                past != null;
                past = past.earlier()) {
            chain = past.chain();
            if (past.time() <= time) {
                break;
            }
        }
        Map<String, String> labels = new HashMap<>();
        List<Long> tasks = new ArrayList<>();
        for (LabelNode link : LabelNode.visible(chain, next -> next.wasInForce(isVirtual, time))) {
            if (link.task() != 0) {
                tasks.add(link.task());
            } else {
                labels.put(cut(link.key()), cut(link.value()));
            }
        }
        return new Belongings(Map.copyOf(labels), tasks);
    }

    static String cut(String text) {
        return text.length() <= MAX_LABEL ? text : text.substring(0, MAX_LABEL);
    }
}
