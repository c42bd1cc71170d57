package dev.sonde.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Runs the visits of {@code driver.js}, each on a page of its own, in one start of the browser. */
final class Visits {
    private static final Pattern SEEN = Pattern.compile(" name=\"(\\w+)\" data-seen=\"([^\"]*)\"");

    private Visits() {}

    /** For the name of each visit, the lines that it saw on its page. */
    static Map<String, List<String>> of(Map<String, String> pages, Path folder)
            throws IOException, InterruptedException {
        String driver;
        try (InputStream in = Visits.class.getResourceAsStream("driver.js")) {
            driver = "<script type=module>" + new String(in.readAllBytes(), UTF_8) + "</script></body>";
        }
        StringBuilder frames = new StringBuilder("<!DOCTYPE html><meta charset=utf-8>");
        pages.forEach((name, page) -> frames.append("<iframe width=1000 height=500 srcdoc=\"")
                .append(page.replace("</body>", driver).replace("&", "&amp;").replace("\"", "&quot;"))
                .append("\" name=" + name + "></iframe>"));
        String document = Chromium.render(Files.writeString(folder.resolve("pages.html"), frames), folder);
        return SEEN.matcher(document)
                .results()
                .collect(Collectors.toMap(
                        found -> found.group(1),
                        found ->
                                URLDecoder.decode(found.group(2), UTF_8).lines().toList()));
    }
}
