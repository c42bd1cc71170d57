package dev.sonde.report.suite;

import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gathers the profiles of a run's tests in bounded memory, and writes their flame graphs and index at its end. */
public final class SuiteReport {
    private static final int MAX_TESTS = 10_000;

    /** Past this, the flame graphs are written early. A sample with a stack of its own takes some kilobytes. */
    private static final long MAX_SAMPLES =
            Math.min(20_000, Runtime.getRuntime().maxMemory() / 50_000);

    private final SuiteIndex index;
    private final MergedSuite merged = new MergedSuite(2 * MAX_SAMPLES);
    private final int maxTests;
    private final long maxSamples;
    private final Queue<SuiteRow> cheapestFirst = new PriorityQueue<>(SuiteRow.COSTLIEST_FIRST.reversed());
    private final Set<Long> groups = new HashSet<>();
    private final Map<SuiteRow, ProfileData> unwritten = new HashMap<>();
    private long samples;
    private @Nullable Metric metric;
    private volatile @Nullable UncheckedIOException failure;

    public SuiteReport(Path folder) {
        this(folder, MAX_TESTS, MAX_SAMPLES);
    }

    SuiteReport(Path folder, int maxTests, long maxSamples) {
        this.index = new SuiteIndex(folder, maxTests);
        this.maxTests = maxTests;
        this.maxSamples = maxSamples;
    }

    /** Any failure to write waits for {@link #finish}, so that it is told once. */
    public synchronized void add(TestCase test, ProfileData data) {
        SuiteRow row = SuiteRow.of(test, data);
        metric = data.metric();
        groups.add(row.groupId());
        cheapestFirst.add(row);
        merged.add(row, data);
        if (row.hasPage()) {
            unwritten.put(row, data);
            samples += data.events().size();
        }
        if (cheapestFirst.size() > maxTests) {
            forget(cheapestFirst.remove());
        }
        if (samples > maxSamples) {
            writePages(unwritten.entrySet().stream());
        }
    }

    /**
     * Writes what is left.
     *
     * @return the index, unless no test was added
     * @throws UncheckedIOException if any file could not be written
     */
    public synchronized Optional<Path> finish() {
        if (metric == null) {
            return Optional.empty();
        }
        // Only now are there no tests that other threads would disturb.
        writePages(unwritten.entrySet().parallelStream());
        Path page = index.update(metric, cheapestFirst, groups, merged);
        if (failure != null) {
            throw failure;
        }
        return Optional.of(page);
    }

    private void forget(SuiteRow row) {
        ProfileData data = unwritten.remove(row);
        if (data != null) {
            samples -= data.events().size();
        } else if (row.hasPage()) {
            attempt(() -> index.deletePage(row));
        }
    }

    private void writePages(Stream<Map.Entry<SuiteRow, ProfileData>> pages) {
        pages.forEach(page -> attempt(() -> index.writePage(page.getKey(), page.getValue())));
        unwritten.clear();
        samples = 0;
    }

    private void attempt(Runnable writing) {
        try {
            writing.run();
        } catch (UncheckedIOException e) {
            failure = e;
        }
    }
}
