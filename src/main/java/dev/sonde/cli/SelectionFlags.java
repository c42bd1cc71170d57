package dev.sonde.cli;

import dev.sonde.agent.Selection;
import dev.sonde.agent.View;
import dev.sonde.model.ProfileData;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that choose samples and frames. Each is another way to write an option of the agent. */
final class SelectionFlags {
    @Option(
            names = {"-I", "--include"},
            paramLabel = "PATTERN",
            description = "Keep only the samples whose stack holds a match, of any if it is given again.")
    private List<String> include = new ArrayList<>();

    @Option(
            names = {"-X", "--exclude"},
            paramLabel = "PATTERN",
            description = "Drop the samples whose stack holds a match.")
    private List<String> exclude = new ArrayList<>();

    @Option(
            names = "--hide",
            paramLabel = "PATTERN",
            description = "Take matching frames out; their time goes to the caller.")
    private List<String> hide = new ArrayList<>();

    @Option(names = "--label", paramLabel = "KEY=VALUE", description = "Keep only the samples with this label.")
    private List<String> labels = new ArrayList<>();

    @Option(
            names = "--thread",
            paramLabel = "NAME",
            description = "Keep only the threads of this name; * matches anything.")
    private List<String> threads = new ArrayList<>();

    @Option(
            names = "--state",
            paramLabel = "STATE",
            split = ",",
            description = "Keep only threads that are runnable, blocked, waiting or timed_waiting.")
    private List<String> states = new ArrayList<>();

    @Option(
            names = "--from",
            paramLabel = "TIME",
            description = "Begin so long after the start (5s), before the end (-5s), or at a date.")
    private @Nullable String from;

    @Option(names = "--to", paramLabel = "TIME", description = "End there.")
    private @Nullable String to;

    @Option(
            names = "--slowest",
            paramLabel = "FRACTION",
            description = "Keep only the samples in each name's slowest spans, such as 1%% or 0.01.")
    private @Nullable String slowest;

    @Option(
            names = "--slower-than",
            paramLabel = "TIME",
            description = "Keep only the samples in spans that took longer.")
    private @Nullable String slowerThan;

    @Option(names = "--holders", description = "Charge each wait for a lock to what its owner was doing.")
    private boolean holders;

    @Option(
            names = "--app",
            paramLabel = "PATTERN",
            description = "Which code is your own: packages, with + between them.")
    private @Nullable String app;

    /** As {@link View} takes them. */
    List<String> items() {
        List<String> items = new ArrayList<>();
        add(items, Selection.INCLUDE, include);
        add(items, Selection.EXCLUDE, exclude);
        add(items, Selection.HIDE, hide);
        add(items, Selection.LABEL, labels);
        add(items, Selection.THREAD, threads);
        add(items, Selection.STATE, states);
        add(items, Selection.FROM, from);
        add(items, Selection.TO, to);
        add(items, Selection.SLOWEST, slowest);
        add(items, Selection.SLOWER_THAN, slowerThan);
        add(items, Selection.HOLDERS, holders ? "" : null);
        return items;
    }

    static void add(List<String> items, String name, List<String> values) {
        values.forEach(value -> items.add(name + '=' + value));
    }

    static void add(List<String> items, String name, @Nullable String value) {
        add(items, name, value == null ? List.of() : List.of(value));
    }

    /** What to put after the settings of a recording. */
    String appSetting() {
        return app == null ? "" : ",app=" + app;
    }

    /** Fails, and says why, if the flags leave nothing of profiles that were read. */
    List<ProfileData> select(List<ProfileData> read, View view) {
        view.check(Inputs.metrics(read));
        List<ProfileData> selected = read.stream()
                .map(data -> view.select(app == null ? data : data.withApp(app)))
                .toList();
        if (isEmpty(selected) && !isEmpty(read)) {
            throw new IllegalStateException(selected.stream()
                    .flatMap(data -> data.provenance().warnings().stream())
                    .distinct()
                    .collect(Collectors.joining(" ", "The selection leaves no sample. ", ""))
                    .strip());
        }
        return selected;
    }

    private static boolean isEmpty(List<ProfileData> profiles) {
        return profiles.stream().allMatch(data -> data.events().isEmpty());
    }
}
