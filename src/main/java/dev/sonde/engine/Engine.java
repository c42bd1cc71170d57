package dev.sonde.engine;

import dev.sonde.core.Core;
import dev.sonde.core.Way;
import dev.sonde.hotspot.Abilities;
import dev.sonde.sample.Sample;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one way in to sampling. */
public final class Engine {
    private Engine() {}

    /**
     * Starts a recording, of the whole JVM unless the request says otherwise.
     *
     * @throws UnsupportedOperationException if this system or VM cannot be sampled as asked
     * @throws IllegalStateException if no clock can be started
     */
    public static Recording start(Request request) {
        return start(request, null);
    }

    /** What Sonde's own walker has lost on this VM so far; nothing where it does not serve. */
    public static Optional<Abilities> abilities() {
        return Core.isLoaded()
                ? EngineThread.call(sampler -> Optional.ofNullable(sampler.abilities()))
                : Optional.empty();
    }

    /** Keeps a thread of Sonde's, whose name must begin with {@code sonde-}, out of all profiles. */
    public static void leaveOut(Thread thread) {
        OwnThread.note(thread);
    }

    /** Has the VM sample the calling thread's allocations from now on, if any are sampled. */
    public static void primeCallingThread() {
        AllocationSource.primeCallingThread();
    }

    /** As {@link #start(Request)}, with someone to hand each sample to. */
    public static Recording start(Request request, @Nullable Consumer<? super Sample> consumer) {
        Recording recording = prepare(request, consumer);
        try {
            recording.begin();
        } catch (RuntimeException | Error e) {
            recording.abandon();
            throw e;
        }
        return recording;
    }

    /** Has the samples taken, but none counts until the recording begins. */
    static Recording prepare(Request request, @Nullable Consumer<? super Sample> consumer) {
        Delivery delivery = consumer == null ? null : new Delivery(consumer);
        if (request.way() == Way.PORTABLE) {
            return PortableSampler.start(request, delivery, "");
        }
        Recording recording;
        try {
            recording = EngineThread.call(sampler -> sampler.add(request, delivery));
        } catch (UnsupportedOperationException e) {
            if (request.way() != null) {
                throw e;
            }
            return PortableSampler.start(request, delivery, String.valueOf(e.getMessage()));
        }
        if (request.isInBytes()) {
            AllocationSource.primeCallingThread();
        }
        return recording;
    }
}
