package dev.sonde.vm.hotspot;

import dev.sonde.core.Ability;
import dev.sonde.core.Session;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.KnownStackReader;
import dev.sonde.vm.SelfCheck;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Tries the walker on a virtual thread with a known stack: while it is parked, and once it has woken and most of its
 * frames are still frozen. The calling thread is its carrier, so the program's scheduler has no part in it. It must wait
 * until the program has a virtual thread of its own, since the first one fixes that scheduler's settings.
 */
final class VirtualThreadCheck implements Runnable, Executor {
    /** More than the VM thaws at once. */
    private static final int DEPTH = 8;

    private final Session session;
    private StackTraceElement[] expected = new StackTraceElement[0];
    private @Nullable KnownStackReader mounted;
    private volatile boolean woken;

    private VirtualThreadCheck(Session session) {
        this.session = session;
    }

    /** Returns false if the ring had no room for the answer, so that it must be tried again. */
    static boolean run(Session session, JdkInternals internals, Abilities abilities) {
        boolean answered = false;
        boolean named = false;
        boolean whole = false;
        for (int i = 0; i < KnownStackReader.ATTEMPTS && !(named && whole); i++) {
            VirtualThreadCheck check = new VirtualThreadCheck(session);
            Thread thread;
            try {
                thread = internals.virtualThread(check, "sonde-check", check);
            } catch (ReflectiveOperationException e) {
                abilities.withdraw(Ability.FROZEN_FRAMES, "it has no virtual thread to try them on (" + e + ')');
                return true;
            }
            ProfilerThread.note(thread);
            thread.start();
            KnownStackReader parked =
                    abilities.has(Ability.THREAD_STATES) ? BlockedThreadCheck.observe(session, thread, false) : null;
            check.woken = true;
            LockSupport.unpark(thread);
            KnownStackReader running = check.mounted;
            if (running != null && running.read().isAnswered()) {
                answered = true;
                named |= running.names(thread)
                        && (parked == null || (parked.names(thread) && parked.state() == Thread.State.WAITING));
                whole |=
                        running.holds(check.expected, false) && (parked == null || parked.holds(check.expected, false));
            }
        }
        if (answered) {
            SelfCheck.require(abilities, Ability.VIRTUAL_THREADS, named);
            SelfCheck.require(abilities, Ability.FROZEN_FRAMES, whole);
        }
        return answered;
    }

    @Override
    public void execute(Runnable continuation) {
        continuation.run();
    }

    @Override
    public void run() {
        descend(DEPTH);
    }

    private void descend(int depth) {
        if (depth > 0) {
            descend(depth - 1);
            return;
        }
        StackTraceElement[] stack = new Throwable().getStackTrace();
        // A carrier's frames follow, under -XX:+ShowCarrierFrames.
        expected = Arrays.copyOf(stack, Math.min(stack.length, DEPTH + 2));
        while (!woken) {
            LockSupport.park();
        }
        mounted = new KnownStackReader(session);
        session.probe();
    }
}
