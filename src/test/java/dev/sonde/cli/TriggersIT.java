package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Profile;
import dev.sonde.Sonde;
import dev.sonde.codec.Formats;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Work;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class TriggersIT {
    public static final class Stuck {
        private Stuck() {}

        /** Works in one span until it has seen so many saved files. */
        public static void main(String[] arguments) {
            Set<String> seen = new HashSet<>();
            try (var _ = Sonde.span("import")) {
                while (seen.size() < Integer.parseInt(arguments[0])) {
                    Work.burn(20);
                    seen.addAll(List.of(new File(".").list((_, name) -> name.matches("slow-[\\d-]+\\.html"))));
                }
            }
        }
    }

    private static Jvm.Result run(int files, String options) {
        return Jvm.of(Stuck.class, Integer.toString(files))
                .agent("window=1m,file=slow-%t.html," + options)
                .run()
                .succeeded();
    }

    private static List<Path> files(Jvm.Result result) throws IOException {
        try (Stream<Path> all = Files.list(result.folder())) {
            return all.sorted().toList();
        }
    }

    @Test
    void aSlowSpanIsSavedWhileItIsOpenAndAgainWhole() throws IOException {
        Jvm.Result result = run(1, "when-span=300ms");
        List<Path> files = files(result);

        assertThat(files).hasSize(2);
        assertThat(result.err())
                .contains(files.getFirst() + ", because the span import was still open after ")
                .contains(files.getLast() + ", because the span import took ");
        assertThat(Profile.read(files.getLast()).share("Work.burn")).isPositive();
        assertThat(Formats.read(files.getLast(), Metric.CPU).provenance().notes())
                .anyMatch(note -> note.startsWith("Saved because the span import took "));
    }

    @Test
    void busyProcessorsAreSavedAgainAndAgainWithinTheBoundOnFiles() throws IOException {
        Jvm.Result result = run(3, "when-cpu=0.01%,cooldown=1s,keep=2");

        assertThat(files(result)).hasSize(2);
        assertThat(result.err()).contains("% of the processors");
    }

    @Test
    void aQuietRunLeavesNoFile() throws IOException {
        Jvm.Result result = run(0, "when-span=1h");

        assertThat(files(result)).isEmpty();
        assertThat(result.err()).contains("No window was saved");
    }
}
