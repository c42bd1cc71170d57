package dev.sonde.cli;

import dev.sonde.agent.Messages;
import dev.sonde.agent.ThreadRoots;
import dev.sonde.agent.View;
import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.Metric;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "convert",
        description = "Write profiles in another format, merged into one.",
        customSynopsis = "sonde convert [-e METRIC] [-o FORMAT] [OPTIONS] IN... OUT",
        footer = {
            "  java -jar sonde.jar convert app.jfr app.html",
            "  java -jar sonde.jar convert -e alloc hosts/*.jfr all.pb.gz",
            "  java -jar sonde.jar convert -I Main.main --hide 'org.h2.*' in.jfr out.collapsed",
            "  java -jar sonde.jar convert app.html - | grep Parser"
        })
final class ConvertCommand implements Runnable {
    private final Messages messages = new Messages(System.err);

    @Option(
            names = {"-e", "--event"},
            paramLabel = "METRIC",
            description = Inputs.METRIC_HELP)
    private @Nullable String metric;

    @Option(
            names = {"-t", "--threads"},
            description = "Root each stack in its thread's name.")
    private boolean threads;

    @Mixin
    private FormatFlag format = new FormatFlag();

    @Mixin
    private SelectionFlags selection = new SelectionFlags();

    @Option(names = "--force", description = "Replace OUT without a backup, even if it is or looks like an input.")
    private boolean force;

    @Parameters(
            paramLabel = "IN... OUT",
            hideParamSyntax = true,
            description = "The files to read, then the .html, .txt, .collapsed, .jfr or .pb.gz to write."
                    + " - is standard input or output.")
    private List<Path> files = new ArrayList<>();

    @Override
    public void run() {
        if (files.size() < 2) {
            throw new IllegalArgumentException(
                    "Give the files to read and then the file to write, as in: convert app.jfr app.html");
        }
        List<Path> inputs = files.subList(0, files.size() - 1);
        Path output = files.getLast();
        if (StandardOutput.isDash(output)) {
            format.check(List.of(Metric.CPU));
            format.write(read(inputs));
            return;
        }
        format.checkAbsent();
        check(output, inputs);
        List<ProfileData> profiles = read(inputs);
        Map<Path, List<Metric>> outputs = Formats.spread(Inputs.metrics(profiles), output);
        if (outputs.size() > 1) {
            outputs.keySet().forEach(file -> check(file, inputs));
        }
        outputs.forEach((file, metrics) -> save(
                profiles.stream()
                        .filter(data -> metrics.contains(data.metric()))
                        .toList(),
                file));
    }

    private void check(Path output, List<Path> inputs) {
        if (!force) {
            OverwriteGuard.refuseAnInput(output, inputs, "Name another file, or give --force to replace it.");
            OverwriteGuard.refuseALikelyInput(output, inputs);
        }
        Formats.checkWritable(output);
    }

    private List<ProfileData> read(List<Path> inputs) {
        View view = new View(selection.items());
        List<ProfileData> profiles = selection.select(Inputs.of(metric).merged(inputs), view);
        Inputs.sayWarnings(profiles, messages);
        return threads ? profiles.stream().map(ThreadRoots::add).toList() : profiles;
    }

    private void save(List<ProfileData> profiles, Path file) {
        if (force) {
            Formats.save(profiles, file);
        } else {
            OverwriteGuard.saveWithBackup(profiles, file, messages);
        }
        messages.say("wrote " + file.toAbsolutePath());
    }
}
