package dev.sonde.fuzz;

import com.sun.management.ThreadMXBean;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import dev.sonde.symbols.SymbolTrials;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** The readers that are fuzzed. */
enum Target {
    ELF,
    DEMANGLER,
    HTML,
    COLLAPSED,
    JFR,
    PPROF;

    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Path FILE = Scratch.folder().resolve("input");
    private static final long MAX_BYTES = 64 << 20;

    static Target named(String name) {
        return valueOf(name.toUpperCase(Locale.ROOT));
    }

    List<byte[]> seeds() throws IOException {
        return switch (this) {
            case ELF -> SymbolTrials.libraries();
            case DEMANGLER -> SymbolTrials.mangledNames();
            case HTML -> ProfileTrials.pages();
            case COLLAPSED -> ProfileTrials.collapsed();
            case JFR -> ProfileTrials.jfr();
            case PPROF -> ProfileTrials.pprof();
        };
    }

    /** Throws if the reader breaks a promise on this input, which must be small. Gives the profiles in it. */
    List<ProfileData> check(byte[] input) throws IOException {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        List<ProfileData> profiles = read(input);
        long first = THREADS.getCurrentThreadAllocatedBytes();
        // Classes that are loaded and instrumented count too, but only once.
        if (first - before > MAX_BYTES) {
            read(input);
            long allocated = THREADS.getCurrentThreadAllocatedBytes() - first;
            if (allocated > MAX_BYTES) {
                throw new AssertionError("Reading " + input.length + " bytes allocated " + allocated);
            }
        }
        return profiles;
    }

    private List<ProfileData> read(byte[] input) throws IOException {
        switch (this) {
            case ELF -> SymbolTrials.names(file(input));
            case DEMANGLER -> SymbolTrials.demangle(input);
            default -> {
                return ProfileTrials.read(file(input), input.length % 2 == 0 ? Metric.CPU : Metric.ALLOC);
            }
        }
        return List.of();
    }

    private static Path file(byte[] input) throws IOException {
        try (RandomAccessFile out = new RandomAccessFile(FILE.toFile(), "rw")) {
            out.write(input);
            out.setLength(input.length);
        }
        return FILE;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
