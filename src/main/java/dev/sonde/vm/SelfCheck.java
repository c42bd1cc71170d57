package dev.sonde.vm;

import dev.sonde.core.Ability;
import dev.sonde.core.Session;
import dev.sonde.label.Labels;
import java.util.List;
import java.util.Map;

/** Tries the walker on a thread of which all is known: the calling one. */
public final class SelfCheck {
    static final String FAILED = "it failed the walker's self-check";

    /** One is Latin-1, and the other is not. */
    private static final String KEY = "self-check";

    private static final String VALUE = "\u03a9";
    private static final long TASK = -1;
    private static final int KNOWN_BYTES = 4096;

    /** Keeps the JIT from dropping the allocation. */
    @SuppressWarnings("unused")
    private static volatile byte[] allocated = new byte[0];

    private final StackTraceElement[] expected;
    private final KnownStackReader probe;

    private SelfCheck(Session session) {
        expected = new Throwable().getStackTrace();
        probe = new KnownStackReader(session);
        try (var _ = Labels.open(KEY, VALUE);
                var _ = Labels.openTask(TASK)) {

            session.probe();
        }
        probe.read();
    }

    private boolean isIdentified() {
        return probe.names(Thread.currentThread()) && probe.carries(Map.of(KEY, VALUE), List.of(TASK));
    }

    /** Whether the frames, the name and the labels are right at the first attempt. */
    public static boolean passes(Session session) {
        SelfCheck check = new SelfCheck(session);
        return check.probe.holds(check.expected, false) && check.isIdentified();
    }

    /** Withdraws the abilities that every sample needs, if they fail. */
    public static void run(Session session, Abilities abilities) {
        SelfCheck check = new SelfCheck(session);
        // A thread's name cannot be read during a collection.
        for (int i = 1; i < KnownStackReader.ATTEMPTS && !check.isIdentified(); i++) {
            check = new SelfCheck(session);
        }
        require(abilities, Ability.JAVA_FRAMES, check.probe.holds(check.expected, false));
        require(abilities, Ability.LINES, check.probe.holds(check.expected, true));
        require(abilities, Ability.NATIVE_FRAMES, !check.probe.hasNativeGap());
        require(abilities, Ability.THREAD_NAMES, check.isIdentified());
    }

    /** Withdraws the VM's count of a thread's bytes, unless it grows by an array's size. */
    public static void runOnAllocationCounts(Session session, Abilities abilities) {
        boolean passed = false;
        for (int i = 0; i < KnownStackReader.ATTEMPTS && !passed; i++) {
            KnownStackReader first = new KnownStackReader(session);
            KnownStackReader second = new KnownStackReader(session, 1);
            session.probe();
            allocated = new byte[KNOWN_BYTES];
            session.probe();
            long header = second.read().allocated() - first.read().allocated() - KNOWN_BYTES;
            passed = first.allocated() > 0 && header >= 16 && header <= 24;
        }
        require(abilities, Ability.ALLOCATION_COUNTS, passed);
    }

    public static void require(Abilities abilities, Ability ability, boolean passed) {
        if (!passed) {
            abilities.withdraw(ability, FAILED);
        }
    }
}
