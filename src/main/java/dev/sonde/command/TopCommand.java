package dev.sonde.command;

import dev.sonde.format.Formats;
import dev.sonde.store.Dataset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "top",
        description = "Print the hottest methods of a profile.",
        customSynopsis = "sonde top [-e METRIC] FILE...",
        footer = "  java -jar sonde.jar top app.jfr")
final class TopCommand implements Runnable {
    @Option(
            names = {"-e", "--event"},
            paramLabel = "METRIC",
            description = Inputs.METRIC_HELP)
    private @Nullable String metric;

    @Parameters(paramLabel = "FILE", arity = "1..*", description = "Profiles in any format. - is standard input.")
    private List<Path> files = new ArrayList<>();

    @Override
    public void run() {
        List<Dataset> profiles = Inputs.of(metric).merged(files);
        StandardOutput.println(profiles.stream().map(Formats::summary).collect(Collectors.joining("\n\n")));
    }
}
