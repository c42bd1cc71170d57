package dev.sonde.inspect;

import dev.sonde.vm.UnknownVmException;
import dev.sonde.vm.VirtualThreadSets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Finds the threads that there are to inspect. */
public final class AllThreads {
    /** Ends the search in a program that opens scopes as fast as they are found. */
    private static final int MAX_SCOPE = 64;

    private AllThreads() {}

    /** The given platform threads, and the virtual ones that the JDK keeps track of. */
    public static List<Thread> beside(Collection<Thread> platform) {
        VirtualThreadSets virtual;
        try {
            virtual = new VirtualThreadSets(Access.get().internals());
        } catch (UnknownVmException e) {
            throw new UnsupportedOperationException("Sonde cannot list this JDK's threads: " + e.getMessage() + '.', e);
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

    /** As {@link Thread#getState}, without running the program's code. */
    public static Thread.State stateOf(Thread thread) {
        return Access.get().stateOf(thread);
    }
}
