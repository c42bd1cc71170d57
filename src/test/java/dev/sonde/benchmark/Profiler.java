package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.nio.file.Path;
import java.time.Duration;

/** Each is loaded as an agent with its own defaults, and writes collapsed stacks rooted in their threads. */
enum Profiler {
    SONDE,
    ASYNC_PROFILER;

    static final String FILE = "profile.collapsed";

    static final Path PEER_LIBRARY = Scratch.resource("/linux-x64/libasyncProfiler.so");

    Jvm addTo(Jvm jvm, Duration interval) {
        return addTo(jvm, "cpu", interval);
    }

    Jvm addTo(Jvm jvm, String metric, Duration interval) {
        String options = metric + ",interval=" + interval.toNanos() / 1000 + "us";
        return add(jvm, options, "event=" + options);
    }

    /** For alloc and live at 512 kB, and for lock. A unit in the file is then a byte or a nanosecond. */
    Jvm addEvents(Jvm jvm, String metric) {
        return add(
                jvm, metric, metric.equals("lock") ? "lock" : metric.equals("live") ? "alloc=512k,live" : "alloc=512k");
    }

    private Jvm add(Jvm jvm, String own, String peers) {
        String common = ",threads,file=" + FILE;
        return switch (this) {
            case SONDE -> jvm.agent(own + common);
            case ASYNC_PROFILER ->
                jvm.flags("-agentpath:" + PEER_LIBRARY + "=start,collapsed,total,dot,quiet," + peers + common);
        };
    }

    /** The CPU time that one unit in the collapsed file stands for. */
    long nanosPerUnit(Duration interval) {
        return this == SONDE ? interval.toNanos() : 1;
    }
}
