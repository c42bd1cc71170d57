package dev.sonde.report.suite;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.sonde.codec.Formats;
import dev.sonde.io.AtomicFile;
import dev.sonde.io.FileErrors;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The files of a suite: {@code index.html}, its merged profile, and under {@code tests} the flame graphs and a file of the index's rows.
 * A JVM cannot tell another of its own run from one of an earlier run, so each replaces only the groups that it ran.
 */
final class SuiteIndex {
    static final String PAGES = "tests";

    /** A ledger that begins otherwise is from another release, or damaged, and its rows are left out. */
    private static final String HEADER = "Sonde's tests 2";

    /** A file lock keeps out other processes only. Being interned, this also serves other copies of Sonde. */
    private static final Object IN_THIS_JVM = "dev.sonde.format.SuiteIndex";

    private record SavedRows(String metric, List<SuiteRow> rows) {}

    private final Path page;
    private final Path pages;
    private final Path rowsFile;
    private final int maxTests;

    SuiteIndex(Path folder, int maxTests) {
        this.page = folder.resolve("index.html");
        this.pages = folder.resolve(PAGES);
        this.rowsFile = pages.resolve(".ledger");
        this.maxTests = maxTests;
    }

    void writePage(SuiteRow row, ProfileData data) {
        Formats.save(data, (Files.isDirectory(pages) ? pages : ReportFolder.create(pages)).resolve(row.page()));
    }

    void deletePage(SuiteRow row) {
        Path file = pages.resolve(row.page());
        try {
            Files.deleteIfExists(file);
        } catch (IOException e) {
            throw FileErrors.cannot("delete", file, e);
        }
    }

    /** Puts rows in, and takes out those that they outdate. */
    Path update(Metric metric, Collection<SuiteRow> fresh, Set<Long> groups, MergedSuite merged) {
        Path lock = ReportFolder.create(pages).resolve(".lock");
        synchronized (IN_THIS_JVM) {
            // A test may have left the thread interrupted, which would close the channel.
            boolean interrupted = Thread.interrupted();
            try (FileChannel channel = FileChannel.open(lock, CREATE, WRITE);
                    var _ = channel.lock()) {
                merge(metric, fresh, groups, merged);
            } catch (IOException e) {
                throw FileErrors.cannot("write", page, e);
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
        return page;
    }

    private void merge(Metric metric, Collection<SuiteRow> fresh, Set<Long> groups, MergedSuite merged)
            throws IOException {
        SavedRows old = readRows();
        Map<Long, SuiteRow> byId = new HashMap<>();
        for (SuiteRow row : old.metric.equals(metric.name()) ? old.rows : List.<SuiteRow>of()) {
            if (row.jvm() == SuiteRow.THIS_JVM || !groups.contains(row.groupId())) {
                byId.put(row.id(), row);
            }
        }
        fresh.forEach(row -> byId.remove(row.id()));
        ProfileData whole = merged.save(page.resolveSibling(MergedSuite.PAGE), byId.values());
        fresh.forEach(row -> byId.put(row.id(), row));
        List<SuiteRow> rows = byId.values().stream()
                .sorted(SuiteRow.COSTLIEST_FIRST)
                .limit(maxTests)
                .toList();
        AtomicFile.write(rowsFile, out -> writeRows(metric, rows, out));
        String html = SuitePage.of(whole, rows, rows.size() == maxTests);
        AtomicFile.write(page, out -> out.write(html.getBytes(UTF_8)));
        Set<SuiteRow> listed = Set.copyOf(rows);
        Set<String> justWritten = fresh.stream()
                .filter(row -> row.hasPage() && listed.contains(row))
                .map(SuiteRow::page)
                .collect(Collectors.toSet());
        for (Collection<SuiteRow> known : List.of(old.rows, fresh)) {
            known.stream()
                    .filter(row -> row.hasPage() && !listed.contains(row) && !justWritten.contains(row.page()))
                    .forEach(this::deletePage);
        }
    }

    private SavedRows readRows() {
        try (var in = new DataInputStream(new BufferedInputStream(Files.newInputStream(rowsFile)))) {
            if (in.readUTF().equals(HEADER)) {
                SavedRows read = new SavedRows(in.readUTF(), new ArrayList<>());
                for (int left = in.readInt(); left > 0; left--) {
                    read.rows.add(SuiteRow.read(in));
                }
                return read;
            }
        } catch (IOException _) {
            // There is none yet, or none to use.
        }
        return new SavedRows("", List.of());
    }

    private static void writeRows(Metric metric, List<SuiteRow> rows, OutputStream file) throws IOException {
        var out = new DataOutputStream(new BufferedOutputStream(file));
        out.writeUTF(HEADER);
        out.writeUTF(metric.name());
        out.writeInt(rows.size());
        for (SuiteRow row : rows) {
            row.write(out);
        }
        out.flush();
    }
}
