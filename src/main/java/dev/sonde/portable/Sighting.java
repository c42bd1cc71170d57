package dev.sonde.portable;

import dev.sonde.label.Roster;
import dev.sonde.label.Roster.Belongings;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.List;

/** A platform thread's stack, and the labels and tasks that it had there. */
record Sighting(ThreadInfo info, Belongings has) {
    private static final int MOST_ATTEMPTS = 3;

    /**
     * Those of the threads that still live. A thread goes on before its labels can be read, so one whose labels differ
     * before and after is asked again.
     */
    static List<Sighting> of(List<Long> threadIds, int depth) {
        List<Sighting> sightings = new ArrayList<>();
        List<Long> wanted = threadIds;
        for (int attempt = 1; !wanted.isEmpty(); attempt++) {
            long[] ids = new long[wanted.size()];
            Belongings[] before = new Belongings[ids.length];
            for (int i = 0; i < ids.length; i++) {
                ids[i] = wanted.get(i);
                before[i] = now(ids[i]);
            }
            ThreadInfo[] infos = ManagementFactory.getThreadMXBean().getThreadInfo(ids, depth);
            wanted = new ArrayList<>();
            for (int i = 0; i < ids.length; i++) {
                if (infos[i] != null && (attempt == MOST_ATTEMPTS || isSame(before[i], now(ids[i])))) {
                    sightings.add(new Sighting(infos[i], before[i]));
                } else if (infos[i] != null) {
                    wanted.add(ids[i]);
                }
            }
        }
        return sightings;
    }

    private static Belongings now(long threadId) {
        return Roster.of(threadId, false, System.nanoTime());
    }

    /** A record's own equals takes longer to link than a short profile lasts. */
    private static boolean isSame(Belongings one, Belongings other) {
        return one.labels().equals(other.labels()) && one.tasks().equals(other.tasks());
    }

    Glimpses.Subject subject(Thread.State state) {
        return new Glimpses.Subject(info.getThreadId(), info.getThreadName(), state, false, has);
    }
}
