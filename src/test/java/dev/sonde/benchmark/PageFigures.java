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

/**
 * How long a large flame graph takes to write, and from the start of its loading until it has pixels.
 * Then how long it takes to answer.
 */
final class PageFigures implements Figure {
    /** Reading a pixel makes the browser finish the drawing. The root's box is there only if the graph is. */
    private static final String STOPWATCH = """
            <script type="module">
            if (document.getElementById("graph").getContext("2d").getImageData(100, 2, 1, 1).data[3] > 0) {
              document.body.dataset.drawn = Math.round(performance.now());
            }
            </script>
            """;

    /** The slowest of some first uses of a kind of control, in milliseconds, each until the graph has pixels again. */
    private static final String SLOWEST = """
            Math.max(...[%s].map((use) => {
              const start = performance.now();
              use();
              document.getElementById("graph").getContext("2d").getImageData(100, 2, 1, 1);
              return performance.now() - start;
            }))""";

    private static final String FILTERS = """
            ...[[0, 1], [1, 1], [0, 0], [1, 2], [1, 0]].map(([list, choice]) => () => {
              const select = document.querySelectorAll("select")[list];
              select.selectedIndex = choice;
              select.dispatchEvent(new Event("change", { bubbles: true }));
            })""";

    /** Goes to a box, and then hides it, focuses another, and folds. */
    private static final String RESHAPING = """
            ...["ArrowDown", "h", "ArrowDown", "F", "o"].map((key) => () =>
              document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })))""";

    private record Seconds(double writing, double showing, double filtering, double reshaping) {}

    @Override
    public List<Row> measure(Lab lab) {
        Seconds large = time(TestProfiles.large(1_000_000, 100_000));
        Seconds tenth = time(TestProfiles.large(100_000, 10_000));
        return List.of(
                Row.alone("Flame graph of a million samples: writing", "%.2f s", large.writing(), "about 1 s"),
                Row.alone("Flame graph of a million samples: on screen", "%.2f s", large.showing(), "under 2 s"),
                Row.alone("Flame graph of a million samples: a filter", "%.3f s", large.filtering(), "under 0.2 s"),
                Row.alone("Flame graph of a million samples: hide, focus or fold", "%.3f s", large.reshaping(), ""),
                Row.alone("Flame graph of a tenth of that: on screen", "%.2f s", tenth.showing(), ""));
    }

    private static Seconds time(ProfileData data) {
        Path folder = Scratch.folder();
        Path page = folder.resolve("page.html");
        long start = System.nanoTime();
        Formats.save(data, page);
        double writing = (double) (System.nanoTime() - start) / 1e9;
        try (Chromium tab = new Chromium()) {
            Files.writeString(page, STOPWATCH, StandardOpenOption.APPEND);
            tab.open(page.toUri().toString());
            double showing = seconds(tab, "document.body.dataset.drawn ?? 'The flame graph was not drawn.'");
            double filtering = seconds(tab, SLOWEST.formatted(FILTERS));
            return new Seconds(writing, showing, filtering, seconds(tab, SLOWEST.formatted(RESHAPING)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double seconds(Chromium tab, String millis) {
        return Double.parseDouble(tab.evaluate(millis)) / 1e3;
    }
}
