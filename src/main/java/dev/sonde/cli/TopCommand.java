package dev.sonde.cli;

import dev.sonde.agent.View;
import dev.sonde.attach.Targets;
import dev.sonde.config.RecordingConfig;
import dev.sonde.model.ProfileData;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "top",
        description = "Print the summary or a table of a profile, or live that of a running JVM.",
        customSynopsis = "sonde top [OPTIONS] FILE... | [OPTIONS] [-i 1ms] [-d TIME] PID|NAME",
        footer = {
            "  java -jar sonde.jar top app.jfr",
            "  java -jar sonde.jar top --callers HashMap.get -n 5 app.jfr",
            "  java -jar sonde.jar top 4242",
            "  java -jar sonde.jar top -e alloc,window=1m app.jar"
        })
final class TopCommand implements Runnable {
    private static final Pattern PROGRAM = Pattern.compile(".*\\.(jar|war|java)");
    private static final Pattern PROFILE =
            Pattern.compile("(?i)-|.*[/\\\\].*|.*\\.(html|txt|collapsed|folded|jfr|pprof|pb|gz)");

    @Option(
            names = {"-e", "--event"},
            paramLabel = "METRIC",
            description = Inputs.METRIC_HELP + " For a JVM it takes settings, as attach does.")
    private @Nullable String metric;

    @Option(
            names = {"-i", "--interval"},
            paramLabel = "INTERVAL",
            description = "For a JVM: the time or the bytes between samples.")
    private @Nullable String interval;

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "For a JVM: when to end (default: at Ctrl-C, or after 5s when piped).")
    private @Nullable String duration;

    @Mixin
    private SelectionFlags selection = new SelectionFlags();

    @Mixin
    private TableFlags tables = new TableFlags();

    @Parameters(
            paramLabel = "FILE|PID|NAME",
            hideParamSyntax = true,
            description = "Profiles in any format, of which - is standard input; or one JVM.")
    private List<String> subjects = new ArrayList<>();

    @Override
    public void run() {
        if (subjects.isEmpty()) {
            throw new IllegalArgumentException("Give a profile, or a JVM's pid. Run attach alone to list the JVMs.");
        }
        if (subjects.size() == 1 && !isFile(subjects.getFirst())) {
            watch(subjects.getFirst());
        } else if (interval != null || duration != null) {
            throw new IllegalArgumentException("-i and -d are for a running JVM. For a file, leave them out.");
        } else {
            View view = tables.view(selection);
            List<ProfileData> read =
                    Inputs.of(metric).merged(subjects.stream().map(Path::of).toList());
            StandardOutput.println(view.text(selection.select(read, view)));
        }
    }

    private static boolean isFile(String subject) {
        Path file = Path.of(subject);
        return !PROGRAM.matcher(subject).matches()
                && (PROFILE.matcher(subject).matches() || (Files.exists(file) && !Files.isDirectory(file)));
    }

    private void watch(String jvm) {
        String settings = Objects.requireNonNullElse(metric, "cpu") + (interval == null ? "" : ",interval=" + interval);
        String spans = RecordingFlags.spansIn(settings);
        List<RecordingConfig> requests = RecordingFlags.settingsAlone(settings + selection.appSetting());
        View view = tables.view(selection);
        Duration length = duration == null ? null : Countdown.parse(duration);
        if (!Targets.isPid(jvm) && Targets.named(jvm).isEmpty()) {
            throw new IllegalStateException(
                    "No profile and no JVM is named '" + jvm + "'. Run attach alone to list the JVMs.");
        }
        new LiveTop(Targets.find(jvm), view).run(requests, spans, length);
    }
}
