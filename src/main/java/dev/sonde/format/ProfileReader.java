package dev.sonde.format;

import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tells a file's format from its first line, and hands it to that format's reader. */
final class ProfileReader {
    static final String READABLE = "Sonde reads its own .html files and collapsed text";

    private ProfileReader() {}

    static Dataset read(Path file, @Nullable Metric metric) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException("it is a folder");
        }
        try (InputStream in = Files.newInputStream(file)) {
            Lines lines = new Lines(in);
            String first = lines.next();
            // A profile without samples is saved as collapsed text without lines.
            if (first == null && !FileFormat.COLLAPSED.names(file)) {
                throw new IOException("it is empty");
            }
            if (first == null || CollapsedReader.isStack(first)) {
                return CollapsedReader.read(first, lines, Objects.requireNonNullElse(metric, Metric.CPU));
            }
            if (first.startsWith("<")) {
                return page(first, lines, metric);
            }
            IOException foreign = CollapsedReader.notAStack(first, lines);
            throw isTable(first, lines)
                    ? new IOException("it is a table of methods, which holds no stacks."
                            + " Save the profile as .html to be able to read it again")
                    : new IOException(foreign.getMessage() + ". " + READABLE);
        }
    }

    private static Dataset page(String first, Lines lines, @Nullable Metric metric) throws IOException {
        for (String line = first; line != null; line = lines.next()) {
            if (line.endsWith(FlameGraphPage.DATA_TAG)) {
                Dataset data = EmbeddedReader.read(lines);
                if (metric != null && metric != data.metric()) {
                    throw new IOException("it holds a profile of " + data.metric() + ", not of " + metric);
                }
                return data;
            }
        }
        throw lines.error("the page ends without a profile, so it is cut off or Sonde did not save it. " + READABLE);
    }

    private static boolean isTable(String first, Lines lines) throws IOException {
        String line = first;
        while (line != null && line.startsWith(TextTable.WARNING)) {
            line = lines.next();
        }
        return line != null && TextTable.isHeadline(line);
    }
}
