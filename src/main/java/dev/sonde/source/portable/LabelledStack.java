package dev.sonde.source.portable;

import dev.sonde.label.LabelRegistry;
import dev.sonde.label.LabelRegistry.Belongings;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.List;

/** A platform thread's stack, and the labels and tasks that it had there. */
record LabelledStack(ThreadInfo info, Belongings has) {
    private static final int MAX_ATTEMPTS = 3;

    /**
     * Those of the threads that still live. A thread goes on before its labels can be read, so one whose labels differ
     * before and after is asked again.
     */
    static List<LabelledStack> of(List<Long> threadIds, int depth) {
        List<LabelledStack> labelledStacks = new ArrayList<>();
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
                if (infos[i] != null && (attempt == MAX_ATTEMPTS || isSame(before[i], now(ids[i])))) {
                    labelledStacks.add(new LabelledStack(infos[i], before[i]));
                } else if (infos[i] != null) {
                    wanted.add(ids[i]);
                }
            }
        }
        return labelledStacks;
    }

    private static Belongings now(long threadId) {
        return LabelRegistry.of(threadId, false, System.nanoTime());
    }

    /** A record's own equals takes longer to link than a short profile lasts. */
    private static boolean isSame(Belongings one, Belongings other) {
        return one.labels().equals(other.labels()) && one.tasks().equals(other.tasks());
    }

    PolledSampleFactory.Subject subject(Thread.State state) {
        return new PolledSampleFactory.Subject(info.getThreadId(), info.getThreadName(), state, false, has);
    }
}
