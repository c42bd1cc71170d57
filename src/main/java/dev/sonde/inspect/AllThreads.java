package dev.sonde.inspect;

import dev.sonde.source.portable.SafeStackTraces;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.UnknownVmException;
import dev.sonde.vm.VirtualThreadSets;
import dev.sonde.vm.Vm;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Finds the threads that there are to inspect. */
public final class AllThreads {
    /** Ends the search in a program that opens scopes as fast as they are found. */
    private static final int MAX_SCOPE = 64;

    private AllThreads() {}

    /**
     * The given platform threads, and the virtual ones that the JDK keeps track of. For a platform thread of Sonde's.
     *
     * @param notes is told if the virtual ones are out of reach
     */
    public static List<Thread> beside(Collection<Thread> platform, Consumer<String> notes) {
        VirtualThreadSets virtual;
        try {
            virtual = new VirtualThreadSets(internals());
        } catch (UnknownVmException e) {
            notes.accept("Sonde cannot list the virtual threads of this JVM: " + e.reason() + '.');
            return List.copyOf(platform);
        }
        List<Thread> all = new ArrayList<>(platform);
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        // Each new thread may own a scope with further threads.
        for (int asked = 0, round = 0; asked < all.size() && round < MAX_SCOPE; round++) {
            while (asked < all.size()) {
                virtual.learnFrom(all.get(asked++));
            }
            for (Set<?> set : virtual.sets()) {
                if (seen.add(set)) {
                    for (Object member : set) {
                        if (member instanceof Thread thread && thread.isVirtual()) {
                            all.add(thread);
                        }
                    }
                }
            }
        }
        return all;
    }

    private static JdkInternals internals() throws UnknownVmException {
        try {
            return Access.get().internals();
        } catch (UnsupportedOperationException _) {
            return internalsWithoutCore();
        }
    }

    private static JdkInternals internalsWithoutCore() throws UnknownVmException {
        if (!AllThreads.class.getModule().isNativeAccessEnabled()) {
            throw new UnknownVmException("it denies native access");
        }
        try {
            Vm.running().turnOnDebugInformationWithoutCore();
            return Vm.running().internalsWithoutCore();
        } catch (UnsupportedOperationException e) {
            throw new UnknownVmException("it cannot call native code on this processor", e);
        }
    }

    /** As {@link Thread#getState}, without running the program's code. */
    public static Thread.State stateOf(Thread thread) {
        Access access;
        try {
            access = Access.get();
        } catch (UnsupportedOperationException _) {
            return SafeStackTraces.stateOf(thread);
        }
        return access.stateOf(thread);
    }
}
