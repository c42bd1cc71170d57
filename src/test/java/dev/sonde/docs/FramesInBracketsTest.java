package dev.sonde.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.catalog.SyntheticFrames;
import dev.sonde.model.Frame;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FramesInBracketsTest {
    private static final Pattern MARKER = Pattern.compile("\\bmarker\\(\"([^\"]+)\"");

    @Test
    void eachIsKnownToPatternsAndIsInTheManual() throws IOException {
        List<String> made = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                MARKER.matcher(Files.readString(file)).results().forEach(name -> made.add('[' + name.group(1) + ']'));
            }
        }
        List<String> known = SyntheticFrames.all().map(Frame::name).toList();

        assertThat(known).containsAll(made);
        assertThat(made).isNotEmpty();
        assertThat(Files.readString(Path.of("docs/summary.md"))).contains(known);
    }
}
