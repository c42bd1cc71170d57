package dev.sonde.format;

import static dev.sonde.store.Datasets.MS;
import static dev.sonde.store.Datasets.dataset;
import static dev.sonde.store.Datasets.frame;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.store.Dataset;
import dev.sonde.store.Datasets;
import dev.sonde.store.Frame;
import dev.sonde.store.Provenance;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FlameGraphPageTest {
    private static final String MARKUP = "</script><!--<script><b id=\"markup\">&amp;{{title}}";

    private final Datasets make = new Datasets();

    @Test
    void thePageRefersToNoOtherFile() throws IOException {
        assertThat(page(dataset(make.event(MS, "App.main"))))
                .contains("default-src 'none'")
                .doesNotContainPattern("https?:|src=|href=|url\\(|\nimport ");
    }

    @Test
    void aReaderSeesZoomsAndSearchesTheGraph(@TempDir Path folder) throws Exception {
        Frame main = frame("App.main");
        Frame walk = frame("App.walk");
        // Left to right: App.main 50% (the markup 10%, then App.walk 40%), Deep.level1 50%.
        Dataset data = dataset(
                new Provenance(Map.of(), List.of(MARKUP), List.of(MARKUP)),
                make.deep(50 * MS, 65_536),
                make.event(10 * MS, main, frame(MARKUP)),
                make.event(10 * MS, main, walk, walk),
                make.event(30 * MS, main.at(2, Kind.COMPILED), walk.at(7, Kind.INLINED)));

        String driven = page(data).replace("</body>", "<script type=module>" + driver() + "</script></body>");
        String document = Chromium.render(Files.writeString(folder.resolve("page.html"), driven), folder);

        Matcher report = Pattern.compile("<body data-seen=\"([^\"]*)\"").matcher(document);
        assertThat(report.find()).as("the driver ran").isTrue();
        assertThat(URLDecoder.decode(report.group(1), UTF_8).lines())
                .containsExactly(
                        "legend: " + kinds(),
                        "warning: " + MARKUP,
                        "elements made from names: 0",
                        "colours: inlined native compiled",
                        "tooltip: App.walk Total 40.0% (40 ms) Self 30.0% (30 ms) inlined 75.0% compiled 25.0%",
                        "tooltip: " + MARKUP + " Total 10.0% (10 ms) Self 10.0% (10 ms) native 100.0%",
                        "search: Matched 40.0% (40 ms)",
                        "colours: match other other",
                        "zoom: 50.0% (50 ms) in App.main",
                        "search: Matched 40.0% (40 ms), 80.0% of the zoom",
                        "search: No match",
                        "colours: inlined native inlined",
                        "colours: inlined native compiled",
                        "deepest: compiled Deep.level65536 Total 50.0% (50 ms) Self 50.0% (50 ms) compiled 100.0%",
                        "the canvas fits the window: true");
    }

    private static String kinds() {
        return Arrays.stream(Kind.values())
                .map(kind -> kind.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(" "));
    }

    private static String page(Dataset data) throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        FlameGraphPage.write(data, out);
        return out.toString(UTF_8);
    }

    private static String driver() throws IOException {
        try (InputStream in = FlameGraphPageTest.class.getResourceAsStream("driver.js")) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }
}
