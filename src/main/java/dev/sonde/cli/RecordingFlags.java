package dev.sonde.cli;

import dev.sonde.agent.AgentOptions;
import dev.sonde.config.RecordingConfig;
import java.util.List;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The flags of any subcommand that records. Each is another way to write an option of the agent. */
final class RecordingFlags {
    private static final String DEFAULT_FILE = "sonde.html";
    private static final Pattern OUTPUT_OPTION =
            Pattern.compile("(?<=^|,)\\s*(?:threads|summary|file\\s*=(?:[^,]++|,,)*+)\\s*(?:,|$)");
    private static final Pattern SPANS_OPTION = Pattern.compile("(?<=^|,)\\s*spans\\s*=[^,]*");

    @Option(
            names = {"-e", "--event"},
            paramLabel = "SETTINGS",
            description =
                    "What to measure: cpu (the default), wall, alloc, live, lock, nativemem, nativelive, or a counter such as page-faults. It may be several, or a whole"
                            + " settings text, such as cpu:1ms,alloc,depth=512 or wall,spans=Checkout.pay.")
    private String settings = "cpu";

    @Option(
            names = {"-i", "--interval"},
            paramLabel = "INTERVAL",
            description = "The time or the bytes between samples, such as 1ms or 64k (default: 10ms; lock 1ms; alloc"
                    + " and live 512k).")
    private @Nullable String interval;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "The .html, .txt, .collapsed, .jfr or .pb.gz to write (default: " + DEFAULT_FILE + ").")
    private @Nullable String file;

    @Option(
            names = {"-t", "--threads"},
            description = "Root each stack in its thread's name.")
    private boolean threads;

    @Option(
            names = "--depth",
            paramLabel = "N",
            description = "How many of a stack's innermost frames to keep (default: 2048).")
    private @Nullable String depth;

    @Mixin
    private SelectionFlags selection = new SelectionFlags();

    @Mixin
    private TableFlags tables = new TableFlags();

    /** Agent options that name a file and ask for the summary. */
    String agentOptions() {
        return AgentOptions.SUMMARY + ',' + text();
    }

    /** For a command that makes one recording and saves it itself, where the agent's other options mean nothing. */
    AgentOptions forOneRecording() {
        String rest = OUTPUT_OPTION.matcher(settings).replaceAll("").replaceFirst(",+$", "");
        if (!rest.isBlank()) {
            settingsAlone(rest);
        }
        return AgentOptions.parse(text());
    }

    /** The value of {@code spans=}, if it is given. */
    static @Nullable String spansIn(String text) {
        List<String> given =
                SPANS_OPTION.matcher(text).results().map(MatchResult::group).toList();
        return AgentOptions.parse(String.join(",", given)).spans();
    }

    /** It passes over {@code spans=}, and refuses the agent's other options. */
    static List<RecordingConfig> settingsAlone(String text) {
        List<RecordingConfig> requests =
                RecordingConfig.parseSeveral(SPANS_OPTION.matcher(text).replaceAll(""), List.of(AgentOptions.SPANS));
        if (requests.getFirst().scope() == RecordingConfig.Scope.TASK) {
            throw new IllegalArgumentException("scope=task is refused, since the whole JVM is covered. Leave it out.");
        }
        return requests;
    }

    boolean namesStandardOutput() {
        return StandardOutput.DASH.equals(file);
    }

    private String text() {
        StringJoiner text = new StringJoiner(",");
        if (threads) {
            text.add(AgentOptions.THREADS);
        }
        // A comma at the end would pair up with the one that follows it.
        text.add(settings.replaceFirst(",+$", "") + selection.appSetting());
        tables.view(selection).items().forEach(item -> text.add(item.replace(",", ",,")));
        if (interval != null) {
            text.add(AgentOptions.option("interval", interval));
        }
        if (depth != null) {
            text.add(AgentOptions.option("depth", depth));
        }
        AgentOptions given = file == null ? AgentOptions.parse(settings) : null;
        if (given == null || (given.output().file() == null && given.fleet().collector() == null)) {
            text.add(AgentOptions.option(AgentOptions.FILE, file == null ? DEFAULT_FILE : file));
        }
        return text.toString();
    }
}
