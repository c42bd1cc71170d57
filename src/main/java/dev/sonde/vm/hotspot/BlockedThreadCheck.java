package dev.sonde.vm.hotspot;

import dev.sonde.core.Ability;
import dev.sonde.core.Core;
import dev.sonde.core.Observer;
import dev.sonde.core.Promise;
import dev.sonde.core.Session;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.KnownStackReader;
import dev.sonde.vm.SelfCheck;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Tries what wall time and lock waits need, on a thread that waits for a known monitor. */
final class BlockedThreadCheck extends ProfilerThread {
    private static final long POLL_NANOS = 50_000;

    @SuppressWarnings("ArrayRecordComponent") // it is neither compared nor shared
    private record Known(StackTraceElement[] stack, int systemId) {}

    /** Its name is the right answer. */
    private static final class Monitor {}

    private final Monitor monitor = new Monitor();
    private final Promise<Known> known = new Promise<>();

    private BlockedThreadCheck() {
        super("check");
    }

    @Override
    protected void work() {
        try {
            known.give(new Known(new Throwable().getStackTrace(), Core.systemId()));
        } catch (RuntimeException | Error e) {
            known.fail(e);
        }
        synchronized (monitor) {
            Thread.onSpinWait();
        }
    }

    static void run(Session session, Abilities abilities) {
        BlockedThreadCheck blocked = new BlockedThreadCheck();
        boolean states = false;
        boolean monitors = false;
        boolean classes = false;
        boolean owners = false;
        synchronized (blocked.monitor) {
            blocked.start();
            Known known = blocked.known.await();
            for (int i = 0; i < KnownStackReader.ATTEMPTS && !(states && classes && owners); i++) {
                // The thread says that it is blocked a moment before it is.
                do {
                    LockSupport.parkNanos(POLL_NANOS << i);
                } while (blocked.getState() != State.BLOCKED);
                KnownStackReader wall = observe(session, blocked, false);
                states |= wall.holds(known.stack, false)
                        && wall.names(blocked)
                        && wall.state() == State.BLOCKED
                        && wall.systemId() == known.systemId;
                KnownStackReader lock = observe(session, blocked, true);
                monitors |= lock.holds(known.stack, false);
                owners |= lock.ownerId() == Thread.currentThread().threadId();
                classes |= lock.type().replace('/', '.').equals(Monitor.class.getName());
            }
        }
        SelfCheck.require(abilities, Ability.THREAD_STATES, states);
        SelfCheck.require(abilities, Ability.MONITORS, monitors);
        SelfCheck.require(abilities, Ability.LOCK_OWNERS, owners);
        SelfCheck.require(abilities, Ability.CLASS_NAMES, classes);
    }

    static KnownStackReader observe(Session session, Thread thread, boolean lock) {
        KnownStackReader probe = new KnownStackReader(session);
        Observer.check(thread, lock, List.of());
        return probe.read();
    }
}
