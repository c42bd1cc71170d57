package dev.sonde.cli;

import dev.sonde.codec.Formats;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Stack;
import dev.sonde.model.StackTable;
import dev.sonde.report.Summary;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Loads and links the code that prints and saves, while a command has nothing to do but wait for its profile. */
final class WarmUp {
    private WarmUp() {}

    static void run(Metric metric, Iterable<Path> files) {
        Stack stack = new StackTable(1).call(null, Frame.method("A", "b", "()V", 1, Kind.COMPILED));
        Event sample = new Event(stack, 1, 1, 0, Origin.UNKNOWN, Flaw.NONE);
        ProfileData data =
                new ProfileData(metric, 1, Instant.now(), Duration.ofSeconds(1), List.of(sample), Provenance.UNKNOWN);
        var _ = new Summary(data).text();
        try {
            for (Path file : files) {
                Formats.write(List.of(data), file, OutputStream.nullOutputStream());
            }
        } catch (IOException _) {
            // The real save will report it.
        }
    }
}
