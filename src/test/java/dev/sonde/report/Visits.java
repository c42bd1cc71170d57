package dev.sonde.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;

/** Runs the visits of {@code driver.js}, each on a page of its own, in one start of the browser. */
final class Visits implements AutoCloseable {
    private final Map<String, String> pages;
    private final Chromium tab;

    /** Takes the page for the name of each visit. */
    Visits(Map<String, String> pages) throws IOException {
        this.pages = pages;
        tab = new Chromium();
    }

    /** The lines that a visit sees on its page. */
    List<String> seenBy(String visit) throws IOException {
        return seenBy(visit, requireNonNull(pages.get(visit)));
    }

    List<String> seenBy(String visit, String page) throws IOException {
        tab.open(saveWithDriver(page));
        return tab.evaluate("visit('" + visit + "')").lines().toList();
    }

    @Override
    public void close() {
        tab.close();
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
