package dev.sonde.format;

import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes the flame graph: the template {@code page.html}, filled with its style, its script and the profile. */
final class FlameGraphPage {
    /** Readers of every release look for exactly this. */
    static final String DATA_TAG = "<script type=\"text/plain\" id=\"sonde-profile\">";

    /** Each stands after those that it imports. Joined, they share one scope. */
    private static final List<String> MODULES = List.of("profile.js", "tree.js", "units.js", "graph.js", "page.js");

    private static final Pattern IMPORT = Pattern.compile("^import [^;]+;\\R", Pattern.MULTILINE);
    private static final Pattern SLOT = Pattern.compile("\\{\\{(\\w+)}}");
    private static final DateTimeFormatter START =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT);

    private FlameGraphPage() {}

    static void write(Dataset data, Writer out) throws IOException {
        String template = resource("page.html");
        Matcher slots = SLOT.matcher(template);
        int written = 0;
        while (slots.find()) {
            out.append(template, written, slots.start());
            fill(slots.group(1), data, out);
            written = slots.end();
        }
        out.append(template, written, template.length());
    }

    private static void fill(String slot, Dataset data, Writer out) throws IOException {
        switch (slot) {
            case "title" -> out.append(escape(Captions.title(data)));
            case "extent" -> out.append(escape(Captions.extent(data) + since(data.start())));
            case "warnings" -> out.append(items(Captions.warnings(data)));
            case "trust" -> {
                List<String> trust = Captions.trust(data);
                out.append("<summary>").append(escape(trust.getFirst())).append("</summary>\n");
                out.append("<ul>").append(items(trust.subList(1, trust.size()))).append("</ul>");
            }
            case "style" -> out.append(resource("page.css"));
            case "profile" -> {
                out.append(DATA_TAG).append('\n');
                EmbeddedWriter.write(data, out);
                out.append("</script>");
            }
            case "script" -> {
                for (String module : MODULES) {
                    out.append(IMPORT.matcher(resource(module)).replaceAll(""));
                }
            }
            default -> throw new IllegalStateException("page.html has an unknown slot: " + slot);
        }
    }

    private static String since(Instant start) {
        return start.equals(Instant.EPOCH) ? "" : ", from " + START.format(start.atOffset(ZoneOffset.UTC));
    }

    private static String items(List<String> lines) {
        return lines.stream()
                .map(line -> "<li>" + escape(line.strip()) + "</li>")
                .collect(Collectors.joining("\n"));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = FlameGraphPage.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IOException("this copy of Sonde lacks its resource " + name);
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
