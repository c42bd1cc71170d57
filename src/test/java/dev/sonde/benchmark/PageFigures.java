package dev.sonde.benchmark;

import dev.sonde.codec.Formats;
import dev.sonde.model.ProfileData;
import dev.sonde.model.TestProfiles;
import dev.sonde.report.Chromium;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** How long a large flame graph takes to write, and from the start of its loading until it has pixels. */
final class PageFigures implements Figure {
    /** Reading a pixel makes the browser finish the drawing. The root's box is there only if the graph is. */
    private static final String STOPWATCH = """
            <script type="module">
            if (document.getElementById("graph").getContext("2d").getImageData(100, 2, 1, 1).data[3] > 0) {
              document.body.dataset.drawn = Math.round(performance.now());
            }
            </script>
            """;

    private static final Pattern DRAWN = Pattern.compile(" data-drawn=\"(\\d+)\"");

    private record Seconds(double writing, double showing) {}

    @Override
    public List<Row> measure(Lab lab) {
        Seconds large = time(TestProfiles.large(1_000_000, 100_000));
        Seconds tenth = time(TestProfiles.large(100_000, 10_000));
        return List.of(
                Row.alone("Flame graph of a million samples: writing", "%.2f s", large.writing(), "about 1 s"),
                Row.alone("Flame graph of a million samples: on screen", "%.2f s", large.showing(), "under 2 s"),
                Row.alone("Flame graph of a tenth of that: on screen", "%.2f s", tenth.showing(), ""));
    }

    private static Seconds time(ProfileData data) {
        Path folder = Scratch.folder();
        Path page = folder.resolve("page.html");
        long start = System.nanoTime();
        Formats.save(data, page);
        double writing = (double) (System.nanoTime() - start) / 1e9;
        try {
            Files.writeString(page, STOPWATCH, StandardOpenOption.APPEND);
            Matcher drawn = DRAWN.matcher(Chromium.render(page, folder));
            if (!drawn.find()) {
                throw new IllegalStateException("The flame graph was not drawn.");
            }
            return new Seconds(writing, Long.parseLong(drawn.group(1)) / 1e3);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
