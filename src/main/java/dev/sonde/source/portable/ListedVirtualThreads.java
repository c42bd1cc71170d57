package dev.sonde.source.portable;

import dev.sonde.core.Observer.Choice;
import dev.sonde.label.LabelRegistry;
import dev.sonde.thread.ProfilerThread;
import dev.sonde.vm.JdkInternals;
import dev.sonde.vm.UnknownVmException;
import dev.sonde.vm.VirtualThreadChooser;
import dev.sonde.vm.VirtualThreadSets;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** All virtual threads, from the JDK's own lists, and the stacks of those that wait. For one thread at a time. */
final class ListedVirtualThreads {
    private final JdkInternals internals;
    private final VirtualThreadSets containers;
    private final VirtualThreadChooser chooser;
    private boolean isProven;

    ListedVirtualThreads(JdkInternals internals) throws UnknownVmException {
        this.internals = internals;
        containers = new VirtualThreadSets(internals);
        chooser = new VirtualThreadChooser(containers);
    }

    /** @param platform threads that may own structured task scopes, which the JDK does not list */
    Choice choose(int atMost, Iterable<Thread> platform) throws UnknownVmException {
        platform.forEach(containers::learnFrom);
        Choice choice = chooser.choose(atMost);
        choice.threads().forEach(containers::learnFrom);
        // The first virtual thread fixes the scheduler's settings, so it must be the program's.
        if (!isProven && !choice.threads().isEmpty()) {
            prove();
            isProven = true;
        }
        return choice;
    }

    /** The calling thread is the carrier of one that waits in a known method. */
    private void prove() throws UnknownVmException {
        AtomicBoolean isDone = new AtomicBoolean();
        Thread known;
        try {
            known = LabelRegistry.makeOwn(
                    () -> internals.virtualThread(Runnable::run, "sonde-check", () -> awaitProof(isDone)));
        } catch (Exception e) {
            throw new UnknownVmException("its virtual threads have changed", e);
        }
        ProfilerThread.note(known);
        known.start();
        try {
            StackTraceElement[] stack = stackOf(known);
            if (stack == null
                    || Arrays.stream(stack)
                            .noneMatch(frame -> frame.getMethodName().equals("awaitProof"))) {
                throw new UnknownVmException("a waiting virtual thread did not give its known stack");
            }
            if (containers.sets().stream().noneMatch(set -> set.contains(known))) {
                throw new UnknownVmException(
                        "its lists lack a known virtual thread, as under -Djdk.trackAllThreads=false");
            }
        } finally {
            isDone.set(true);
            LockSupport.unpark(known);
        }
    }

    private static void awaitProof(AtomicBoolean isDone) {
        while (!isDone.get()) {
            LockSupport.park();
        }
    }

    /** Null while the thread has a carrier, since no way to its stack is safe then. */
    StackTraceElement @Nullable [] stackOf(Thread virtual) {
        try {
            return internals.unmountedStackOf(virtual);
        } catch (ReflectiveOperationException _) {
            return null;
        }
    }
}
