package dev.sonde.jmh;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.io.FileErrors;
import dev.sonde.report.suite.ReportFolder;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.ExternalProfiler;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.profile.ProfilerException;
import org.openjdk.jmh.results.BenchmarkResult;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.TextResult;
import org.openjdk.jmh.runner.IterationType;

/**
 * JMH's {@code -prof dev.sonde.jmh.SondeProfiler}. It records the measurement iterations, and leaves a page for each
 * benchmark and set of parameters. Its options are {@linkplain Settings#parse settings text}, and {@code dir=}.
 */
@SuppressWarnings("exports") // JMH is on the class path
public final class SondeProfiler implements InternalProfiler, ExternalProfiler {
    private static final String FOLDER = "dir=";

    /** Set in a fork, which adds to the page of the forks before it. */
    private static final String FORKED = "sonde.jmh.forked";

    private final Settings settings;
    private final Path folder;
    private final Map<Path, Integer> forks = new HashMap<>();
    private final List<Profile> iterations = new ArrayList<>();
    private @Nullable Recorder recorder;

    /** For {@code -lprof}. */
    public SondeProfiler() throws ProfilerException {
        this("");
    }

    /** Takes options with commas or, as is JMH's way, semicolons between them. */
    public SondeProfiler(String options) throws ProfilerException {
        List<String> rest = new ArrayList<>();
        String chosen = "sonde";
        for (String option : options.split("[,;]", -1)) {
            if (option.startsWith(FOLDER)) {
                chosen = option.substring(FOLDER.length());
            } else {
                rest.add(option);
            }
        }
        try {
            settings = Settings.parse(String.join(",", rest)).wholeJvm();
            folder = Path.of(chosen).toAbsolutePath();
        } catch (IllegalArgumentException e) {
            throw new ProfilerException(e.getMessage() + " The options are Sonde's settings, and dir=FOLDER.");
        }
    }

    @Override
    public String getDescription() {
        return "Sonde: a flame graph of each benchmark's measurement iterations";
    }

    private Path page(BenchmarkParams benchmark) {
        StringBuilder name = new StringBuilder(
                benchmark.getBenchmark() + '-' + benchmark.getMode().shortLabel());
        for (String key : benchmark.getParamsKeys()) {
            name.append('-').append(key).append('-').append(benchmark.getParam(key));
        }
        String safe = ReportFolder.safeName(name.toString());
        // Values that differ only in signs that no file's name may have must not share a page.
        return folder.resolve(safe
                + (safe.contentEquals(name)
                        ? ""
                        : '-' + Integer.toHexString(name.toString().hashCode())) + ".html");
    }

    // ---- In the JVM that starts the forks ----

    @Override
    public Collection<String> addJVMInvokeOptions(BenchmarkParams benchmark) {
        return List.of();
    }

    @Override
    public Collection<String> addJVMOptions(BenchmarkParams benchmark) {
        return List.of(
                "--enable-native-access=ALL-UNNAMED",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:+DebugNonSafepoints",
                "-D" + FORKED + "=true");
    }

    /** Drops what an earlier run or a fork for warming up has left. */
    @Override
    public void beforeTrial(BenchmarkParams benchmark) {
        Path page = page(benchmark);
        try {
            if (forks.merge(page, 1, Integer::sum) <= benchmark.getWarmupForks() + 1) {
                Files.deleteIfExists(page);
            }
        } catch (IOException e) {
            throw FileErrors.cannot("delete", page, e);
        }
    }

    @Override
    public List<TextResult> afterTrial(BenchmarkResult result, long pid, File out, File err) {
        BenchmarkParams benchmark = result.getParams();
        Path page = page(benchmark);
        boolean isLast = forks.getOrDefault(page, 0) == benchmark.getWarmupForks() + benchmark.getForks();
        return isLast && Files.exists(page) ? summary(Profile.read(page), page) : List.of();
    }

    @Override
    public boolean allowPrintOut() {
        return true;
    }

    @Override
    public boolean allowPrintErr() {
        return true;
    }

    // ---- In the JVM that runs the benchmark ----

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        if (iteration.getType() == IterationType.MEASUREMENT) {
            recorder = Sonde.start(settings);
        }
    }

    @Override
    public List<TextResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        if (iteration.getType() != IterationType.MEASUREMENT) {
            return List.of();
        }
        iterations.add(MeasuredSamples.of(Objects.requireNonNull(recorder).stop()));
        if (iterations.size() < iteration.getCount()) {
            return List.of();
        }
        Path page = page(benchmark);
        boolean isForked = Boolean.getBoolean(FORKED);
        if (isForked && Files.exists(page)) {
            iterations.add(Profile.read(page));
        }
        Profile all = iterations.stream().reduce(Profile::merge).orElseThrow();
        iterations.clear();
        all.save(ReportFolder.create(folder).resolve(page.getFileName()));
        return isForked ? List.of() : summary(all, page);
    }

    private static List<TextResult> summary(Profile profile, Path page) {
        return List.of(new TextResult(profile + "\nFlame graph: " + page.toUri() + '\n', "sonde"));
    }
}
