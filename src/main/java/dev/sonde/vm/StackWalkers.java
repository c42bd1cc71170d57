package dev.sonde.vm;

import dev.sonde.config.RecordingConfig;
import dev.sonde.core.EngineKind;
import dev.sonde.core.SampleView;
import dev.sonde.core.Session;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Knows which ways of walking work in this process, and prepares each at most once. */
public interface StackWalkers {
    /**
     * The way that was asked for, or else the best that works.
     *
     * @throws UnsupportedOperationException with the cause and the fix, if there is none
     */
    EngineKind prepare(RecordingConfig config, Session session);

    /** Whether a sample's frames were read only by abilities that have passed their checks. */
    boolean isVerified(SampleView sample, Session session);

    /**
     * Null if the thread waits for no monitor, or this VM does not tell.
     *
     * @param virtual the virtual threads among which to look for its owner
     */
    default @Nullable MonitorWait monitorAwaitedBy(Thread thread, List<Thread> virtual, Session session) {
        return null;
    }

    /** Sentences for the reader of a profile. */
    List<String> describe(EngineKind engineKind);

    /** Those of Sonde's own walker; null where there is none. */
    @Nullable
    Abilities abilities();
}
