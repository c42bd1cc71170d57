package dev.sonde.command;

import dev.sonde.format.Formats;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import dev.sonde.store.Flaw;
import dev.sonde.store.Frame;
import dev.sonde.store.Origin;
import dev.sonde.store.Provenance;
import dev.sonde.store.Stack;
import dev.sonde.store.StackTable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Loads and links the code that prints and saves, while a command has nothing to do but wait for its profile. */
final class Rehearsal {
    private Rehearsal() {}

    static void run(Metric metric, Iterable<Path> files) {
        Stack stack = new StackTable(1).call(null, Frame.method("A", "b", "()V", 1, Kind.COMPILED));
        Event sample = new Event(stack, 1, 1, 0, Origin.UNKNOWN, Flaw.NONE);
        Dataset data =
                new Dataset(metric, 1, Instant.now(), Duration.ofSeconds(1), List.of(sample), Provenance.UNKNOWN);
        Formats.summary(data);
        try {
            for (Path file : files) {
                Formats.write(List.of(data), file, OutputStream.nullOutputStream());
            }
        } catch (IOException _) {
            // The real save will report it.
        }
    }
}
