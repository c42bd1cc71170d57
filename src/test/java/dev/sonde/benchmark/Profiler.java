package dev.sonde.benchmark;

import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

/** Each is loaded as an agent with its own defaults, and writes collapsed stacks rooted in their threads. */
enum Profiler {
    SONDE,
    ASYNC_PROFILER;

    static final String FILE = "profile.collapsed";

    private static final Path PEER_LIBRARY = unpack("/linux-x64/libasyncProfiler.so");

    Jvm addTo(Jvm jvm, Duration interval) {
        return addTo(jvm, "cpu", interval);
    }

    Jvm addTo(Jvm jvm, String metric, Duration interval) {
        String common = "interval=" + interval.toNanos() / 1000 + "us,threads,file=" + FILE;
        return switch (this) {
            case SONDE -> jvm.agent(metric + ',' + common);
            case ASYNC_PROFILER ->
                jvm.flags("-agentpath:" + PEER_LIBRARY + "=start,event=" + metric + ",collapsed,total,dot,quiet,"
                        + common);
        };
    }

    /** The CPU time that one unit in the collapsed file stands for. */
    long nanosPerUnit(Duration interval) {
        return this == SONDE ? interval.toNanos() : 1;
    }

    private static Path unpack(String resource) {
        try (InputStream in = Objects.requireNonNull(Profiler.class.getResourceAsStream(resource), resource)) {
            Path library = Scratch.folder().resolve(Path.of(resource).getFileName());
            Files.copy(in, library);
            return library;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
