package dev.sonde.source;

import dev.sonde.core.Session;
import dev.sonde.model.Metrics;
import dev.sonde.sample.Metric;
import dev.sonde.store.SampleCollector;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Has the core hook the allocator, and sample it as often as the most demanding recording needs. */
final class NativeMemorySource implements EventSource {
    private static final String UNSEEN = "Not seen: calls through a downcall handle that was made before the start,"
            + " an allocator that is linked statically, operator new of jemalloc and tcmalloc, threads' stacks, mapped"
            + " files, mremap and mprotect. What is freed in such a way seems to be live.";
    private static final String RESIDENT = "VmRSS:";

    private final Session session;
    private volatile long interval;
    private boolean tracking;
    private long replacedBefore;

    NativeMemorySource(Session session) {
        this.session = session;
    }

    static long intervalFor(List<SampleCollector> collectors) {
        long least = 0;
        for (SampleCollector collector : collectors) {
            if (Metrics.isNativeMemory(collector.config().metric()) && (least == 0 || collector.interval() < least)) {
                least = collector.interval();
            }
        }
        return least;
    }

    @Override
    public void serve(List<SampleCollector> collectors) {
        long wanted = intervalFor(collectors);
        boolean live = EventSource.intervalFor(Metric.NATIVELIVE, collectors) != Long.MAX_VALUE;
        if (wanted != interval || live != tracking) {
            replacedBefore = interval == 0 ? session.hooksReplaced() : replacedBefore;
            session.sampleNativeMemory(wanted, live);
            interval = wanted;
            tracking = live;
        }
    }

    boolean isOn() {
        return interval != 0;
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>(List.of(UNSEEN));
        if (session.hooksReplaced() > replacedBefore) {
            notes.add("Another profiler overwrote Sonde's hooks on the allocator. Each time, up to 100 ms of calls"
                    + " were missed. Fix: start it before Sonde, and stop it after.");
        }
        return notes;
    }

    /** The resident size of the process; 0 while nobody needs it, or if it cannot be read. Any thread may ask. */
    long residentBytes() {
        try {
            for (String line : isOn()
                    ? Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)
                    : List.<String>of()) {
                if (line.startsWith(RESIDENT)) {
                    return 1024
                            * Long.parseLong(line.substring(RESIDENT.length(), line.lastIndexOf(' '))
                                    .strip());
                }
            }
            return 0;
        } catch (IOException _) {
            return 0;
        }
    }
}
