package dev.sonde.inspect;

import dev.sonde.Sonde;
import dev.sonde.ThreadSnapshot;
import dev.sonde.ThreadSnapshot.Call;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** A thread that stays in a known place until it is closed. */
@SuppressWarnings("ThreadPriorityCheck")
final class Subject implements AutoCloseable {
    final Thread thread;
    private volatile boolean arrived;
    private volatile boolean done;

    Subject(Thread.Builder builder, Consumer<Subject> work) {
        thread = builder.start(() -> work.accept(this));
        while (!arrived) {
            Thread.yield();
        }
    }

    void spin(int ticket) {
        long doubled = 2L * ticket;
        arrived = true;
        while (!done && doubled != 0) {
            // Calls nothing, so that this frame is the innermost.
        }
    }

    void park(int ticket) {
        long doubled = 2L * ticket;
        arrived = true;
        while (!done && doubled != 0) {
            LockSupport.park();
        }
    }

    void hop() {
        arrived = true;
        while (!done) {
            Thread.yield();
        }
    }

    void enter(Object lock) {
        arrived = true;
        synchronized (lock) {
            done = true;
        }
    }

    ThreadSnapshot inspectWhen(Thread.State state) {
        while (thread.getState() != state) {
            Thread.yield();
        }
        return Sonde.inspect(thread);
    }

    /** Hangs if the thread was left suspended. */
    @Override
    public void close() {
        done = true;
        LockSupport.unpark(thread);
        try {
            thread.join();
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    static Call call(ThreadSnapshot snapshot, String method) {
        return snapshot.frames().stream()
                .filter(call -> call.frame().name().endsWith('.' + method))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + method + " in " + snapshot));
    }

    static List<String> methods(ThreadSnapshot snapshot) {
        return snapshot.frames().stream().map(call -> call.frame().methodName()).toList();
    }
}
