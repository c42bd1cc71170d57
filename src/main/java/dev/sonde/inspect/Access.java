package dev.sonde.inspect;

import dev.sonde.core.Core;
import dev.sonde.core.Promise;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.LocalsSupport;
import dev.sonde.vm.Vm;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodHandles.Lookup;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What this VM lets Sonde see of a thread. It is found once, since it is settled when the VM starts. */
record Access(JdkInternals internals, LocalsSupport locals) {
    private static volatile @Nullable Access known;

    /** Takes no lock: threads that come here together each find the same answer. */
    static Access get() {
        Access access = known;
        if (access == null) {
            access = new Finder().find();
            known = access;
        }
        return access;
    }

    /** As {@link Thread#getState}, which the program may have overridden. */
    Thread.State stateOf(Thread thread) {
        try {
            return internals.stateOf(thread);
        } catch (ReflectiveOperationException e) {
            throw unknownJdk(e);
        }
    }

    private static final class Finder extends Thread implements Consumer<Object> {
        private final Promise<Access> result = new Promise<>();
        private Lookup fullAccess = MethodHandles.publicLookup();

        Finder() {
            super(null, null, "sonde-inspect", 0, false);
            setDaemon(true);
        }

        /** Waits whether or not the caller is interrupted. */
        Access find() {
            start();
            return result.await();
        }

        /** The core calls this while it attaches. */
        @Override
        public void accept(Object lookup) {
            fullAccess = (Lookup) lookup;
        }

        @Override
        public void run() {
            try {
                Core.attach();

                JdkInternals internals = new JdkInternals(fullAccess);
                result.give(new Access(internals, Vm.running().localsSupport(internals)));
            } catch (RuntimeException | Error e) {
                result.fail(e);
            }
        }
    }

    static UnsupportedOperationException unknownJdk(ReflectiveOperationException cause) {
        return new UnsupportedOperationException("Sonde cannot inspect the threads of this JDK: " + cause, cause);
    }
}
