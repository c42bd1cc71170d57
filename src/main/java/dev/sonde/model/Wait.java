package dev.sonde.model;

import dev.sonde.sample.CallFrame.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a thread waits for, by the frames that it stands in. Of several that fit, the first counts. */
public enum Wait {
    GC_PAUSE("a GC pause", "[GC pause]"),
    SAFEPOINT("a safepoint", "[safepoint]"),
    CPU("a CPU", "[waiting for CPU]", "[not yet run]"),
    /** That of a pool's thread with nothing to do. */
    WORK(
            "work",
            "ThreadPoolExecutor.getTask",
            "ForkJoinPool.awaitWork",
            "DelayScheduler.loop",
            "TimerThread.mainLoop",
            "QueuedThreadPool$Runner.idleJobPoll",
            "ReservedThread.waitForTask",
            "CoroutineScheduler$Worker.park",
            "SingleThreadEventExecutor.takeTask",
            "NioEventLoop.select",
            "NioIoHandler.select",
            "ReferenceQueue.remove"),
    LOCK("a lock", "Lock.lock", "Lock.tryLock", "StampedLock.acquire", "ReentrantLock$Sync.lock"),
    PERMIT("a permit", "Semaphore."),
    CONNECTION(
            "a pooled connection",
            "HikariPool.getConnection",
            "ConnectionPool.getConnection",
            "Pool.borrowObject",
            "ConnectionPool.borrow"),
    SLEEP("a sleep", "Thread.sleep"),
    QUEUE(
            "a queue",
            "Queue.take",
            "Queue.poll",
            "Queue.put",
            "Queue.offer",
            "Queue.transfer",
            "Deque.take",
            "Deque.poll",
            "Deque.put"),
    SOCKET(
            "a socket",
            "SocketImpl.",
            "SocketChannelImpl.",
            "DatagramChannelImpl.",
            "SelectorImpl.",
            "sun.nio.ch.Poller.",
            "Poller.poll",
            "HttpClientImpl.send",
            "InetAddress.get"),
    THREAD("a thread", "Thread.join", "awaitTermination", "ThreadFlock.awaitAll", "BlockingCoroutine.joinBlocking"),
    FUTURE(
            "a future",
            "FutureTask.get",
            "CompletableFuture.waitingGet",
            "CompletableFuture.timedGet",
            "ForkJoinTask.awaitDone",
            "scala.concurrent.Await"),
    LATCH("a latch", "CountDownLatch.await", "CyclicBarrier.await", "Phaser."),
    PROCESS("a process", "ProcessImpl.waitFor", "ProcessHandleImpl.waitForProcessExit"),
    FILE(
            "a file or a pipe",
            "FileInputStream.read",
            "FileOutputStream.write",
            "FileDispatcherImpl.",
            "RandomAccessFile.",
            "FileDescriptor.sync"),
    CONDITION("a condition", "Object.wait", "ConditionObject.await"),
    PARK("an unpark", "LockSupport.park", "Unsafe.park", "VirtualThread.park");

    private static final Wait[] ALL = values();

    private final String object;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
    private final List<String> marks;

    Wait(String object, String... marks) {
        this.object = object;
        this.marks = List.of(marks);
    }

    /** Completes "waiting for …". */
    public String object() {
        return object;
    }

    /** Whether it is for other threads' work, which a wall profile shows by itself. */
    public boolean isForThreads() {
        return this == THREAD || this == FUTURE || this == LATCH;
    }

    /**
     * Null if the thread was computing.
     *
     * @param frames innermost first, down to but without the user's own
     * @param state null if it is not known
     * @param known what earlier calls have found out about frames
     */
    public static @Nullable Wait of(
            List<Frame> frames, Thread.@Nullable State state, Map<Frame, Optional<Wait>> known) {
        Wait found = null;
        boolean saysItWaits = state != null && state != Thread.State.RUNNABLE;
        boolean isStill = saysItWaits;
        boolean isWoken = false;
        boolean hasMetJava = false;
        for (Frame frame : frames) {
            Wait own = known.computeIfAbsent(frame, Wait::of).orElse(null);
            found = own != null && (found == null || own.compareTo(found) < 0) ? own : found;
            // A thread in a system call is runnable to Java, and collapsed text has no states at all.
            if (!hasMetJava && !frame.className().isEmpty()) {
                hasMetJava = true;
                isWoken = state == Thread.State.RUNNABLE && isUnmounted(frame);
                isStill |= own == PARK || own == CONDITION || own == SLEEP || isSystemCall(frame);
            }
        }
        if (found == GC_PAUSE || found == SAFEPOINT || found == CPU) {
            return found;
        }
        if (isWoken && found != LOCK) {
            return CPU;
        }
        if (state == Thread.State.BLOCKED && found != CONDITION) {
            return LOCK;
        }
        return !isStill ? null : found != null || !saysItWaits ? found : PARK;
    }

    private static boolean isUnmounted(Frame frame) {
        return frame.name().startsWith("jdk.internal.vm.Continuation.yield")
                || frame.name().startsWith("java.lang.VirtualThread.park");
    }

    private static boolean isSystemCall(Frame frame) {
        return frame.kind() == Kind.NATIVE || frame.className().startsWith("sun.nio.ch.");
    }

    private static Optional<Wait> of(Frame frame) {
        for (Wait wait : ALL) {
            for (String mark : wait.marks) {
                if (frame.name().contains(mark)) {
                    return Optional.of(wait);
                }
            }
        }
        return Optional.empty();
    }
}
