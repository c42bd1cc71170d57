package dev.sonde.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the visits of {@code driver.js}, each on a page of its own, in one start of the browser. */
final class Visits {
    private Visits() {}

    /** For the name of each visit, the lines that it saw on its page. */
    static Map<String, List<String>> of(Map<String, String> pages) throws IOException {
        Map<String, List<String>> seen = new HashMap<>();
        try (Chromium tab = new Chromium()) {
            for (Map.Entry<String, String> page : pages.entrySet()) {
                tab.open(saveWithDriver(page.getValue()));
                String lines = tab.evaluate("visit('" + page.getKey() + "')");
                seen.put(page.getKey(), lines.lines().toList());
            }
        }
        return seen;
    }

    /** Gives the address of the file. */
    static String saveWithDriver(String page) throws IOException {
        try (InputStream in = Visits.class.getResourceAsStream("driver.js")) {
            String driven =
                    page.replace("</body>", "<script>" + new String(in.readAllBytes(), UTF_8) + "</script></body>");
            return Files.writeString(Scratch.folder().resolve("page.html"), driven)
                    .toUri()
                    .toString();
        }
    }
}
