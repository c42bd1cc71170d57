package dev.sonde.cli;

import dev.sonde.agent.Messages;
import dev.sonde.agent.View;
import dev.sonde.codec.Formats;
import dev.sonde.io.Content;
import dev.sonde.model.ProfileData;
import dev.sonde.report.Diffs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "diff",
        description = "Print the methods whose shares changed most between two profiles.",
        customSynopsis = "sonde diff [-e METRIC] [-f FILE] [OPTIONS] BEFORE AFTER",
        footer = {
            "  java -jar sonde.jar diff before.jfr after.jfr",
            "  java -jar sonde.jar diff before.html after.html -f change.html"
        })
final class DiffCommand implements Runnable {
    private final Messages messages = new Messages(System.err);

    @Option(
            names = {"-e", "--event"},
            paramLabel = "METRIC",
            description = "The metric to compare (default: the first that both have). It also says what collapsed text"
                    + " measures, which is otherwise cpu.")
    private @Nullable String metric;

    @Option(
            names = {"-f", "--file"},
            paramLabel = "FILE",
            description = "Also write a flame graph of the change to this .html file; or only that, to -.")
    private @Nullable Path file;

    @Mixin
    private SelectionFlags selection = new SelectionFlags();

    @Option(
            names = {"-n", "--rows"},
            paramLabel = "N",
            description = TableFlags.ROWS_HELP)
    private @Nullable String rows;

    @Parameters(
            paramLabel = "BEFORE AFTER",
            hideParamSyntax = true,
            description = "Two profiles in any format. - is standard input.")
    private List<Path> files = new ArrayList<>();

    @Override
    public void run() {
        if (files.size() != 2) {
            throw new IllegalArgumentException("Give two profiles, as in: diff before.jfr after.jfr -f change.html");
        }
        Inputs.checkOneDash(files);
        if (file != null && !StandardOutput.isDash(file)) {
            check(file);
        }
        List<String> items = selection.items();
        SelectionFlags.add(items, View.ROWS, rows);
        View view = new View(items);
        Inputs inputs = Inputs.of(metric);
        List<ProfileData> befores = inputs.merged(List.of(files.getFirst()));
        List<ProfileData> afters = inputs.merged(List.of(files.getLast()));
        for (ProfileData before : befores) {
            for (ProfileData after : afters) {
                if (before.metric() == after.metric()) {
                    List<ProfileData> both = selection.select(List.of(before, after), view);
                    compare(both.getFirst(), both.getLast(), view);
                    return;
                }
            }
        }
        throw new IllegalStateException("The profiles share no metric: " + files.getFirst() + " has "
                + Inputs.metrics(befores) + " and " + files.getLast() + " has " + Inputs.metrics(afters)
                + ". If one is collapsed text, say with -e what it measures.");
    }

    private void check(Path page) {
        if (!page.toString().toLowerCase(Locale.ROOT).endsWith(".html")) {
            throw new IllegalArgumentException(
                    "A diff is saved as a flame graph, so '" + page + "' must end in .html. The table is printed.");
        }
        OverwriteGuard.refuseAnInput(page, files, "Name another file.");
        Formats.checkWritable(page);
    }

    private void compare(ProfileData before, ProfileData after, View view) {
        Inputs.sayWarnings(List.of(before, after), messages);
        Content page = out -> Diffs.writePage(before, after, out);
        if (file != null && StandardOutput.isDash(file)) {
            StandardOutput.write(page);
            return;
        }
        String summary = view.text(Diffs.table(before, after));
        try {
            StandardOutput.println(summary);
        } finally {
            if (file != null) {
                Formats.save(file, page);
                messages.say("wrote " + file.toAbsolutePath());
            }
        }
    }
}
