package dev.sonde.format;

import dev.sonde.store.Dataset;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Writes the flame graph: the template {@code page.html}, filled with its style, its script and the profile. */
final class FlameGraphPage {
    /** Readers of every release look for exactly this. */
    static final String DATA_TAG = "<script type=\"text/plain\" id=\"sonde-profile\">";

    /** Each stands after those that it imports. Joined, they share one scope. */
    private static final List<String> MODULES = List.of("profile.js", "tree.js", "units.js", "graph.js", "page.js");

    private static final Pattern IMPORT = Pattern.compile("^import [^;]+;\\R", Pattern.MULTILINE);
    private static final Pattern SLOT = Pattern.compile("\\{\\{|}}");
    private static final DateTimeFormatter START =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss 'UTC'", Locale.ROOT);

    /** Text and the names of slots, in turns. A suite writes thousands of pages. */
    private static volatile @Nullable List<String> template;

    private FlameGraphPage() {}

    static void write(Dataset data, Writer out) throws IOException {
        List<String> parts = template;
        if (parts == null) {
            parts = readTemplate();
            template = parts;
        }
        for (int i = 0; i < parts.size(); i++) {
            if (i % 2 == 0) {
                out.write(parts.get(i));
            } else {
                fill(parts.get(i), data, out);
            }
        }
    }

    /** With the style and the script filled in. */
    private static List<String> readTemplate() throws IOException {
        String[] pieces = SLOT.split(resource("page.html"), -1);
        List<String> parts = new ArrayList<>();
        StringBuilder text = new StringBuilder(pieces[0]);
        for (int i = 1; i < pieces.length; i += 2) {
            switch (pieces[i]) {
                case "style" -> text.append(resource("page.css"));
                case "script" -> {
                    for (String module : MODULES) {
                        text.append(IMPORT.matcher(resource(module)).replaceAll(""));
                    }
                }
                default -> {
                    parts.addAll(List.of(text.toString(), pieces[i]));
                    text.setLength(0);
                }
            }
            text.append(pieces[i + 1]);
        }
        parts.add(text.toString());
        return List.copyOf(parts);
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
            case "profile" -> {
                out.append(DATA_TAG).append('\n');
                EmbeddedWriter.write(data, out);
                out.append("</script>");
            }
            default -> throw new IllegalStateException("page.html has an unknown slot: " + slot);
        }
    }

    private static String since(Instant start) {
        return start.equals(Instant.EPOCH) ? "" : ", from " + START.format(start.atOffset(ZoneOffset.UTC));
    }

    private static String items(List<String> lines) {
        StringJoiner items = new StringJoiner("\n");
        for (String line : lines) {
            items.add("<li>" + escape(line.strip()) + "</li>");
        }
        return items.toString();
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
