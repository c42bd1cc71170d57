package dev.sonde.report;

import dev.sonde.io.PageOutput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** {@code page.html} with its style and script, encoded once: a suite writes thousands of pages. */
final class PageTemplate {
    interface Filler {
        void fill(String slot) throws IOException;
    }

    /** Each stands after those that it imports. Joined, they share one scope. */
    private static final List<String> MODULES = List.of(
            "dom.js",
            "units.js",
            "estimate.js",
            "profile.js",
            "stacks.js",
            "times.js",
            "selection.js",
            "tree.js",
            "paint.js",
            "graph.js",
            "tooltip.js",
            "pointer.js",
            "timeline.js",
            "filters.js",
            "search.js",
            "columns.js",
            "table.js",
            "trail.js",
            "theme.js",
            "captions.js",
            "page.js",
            "controls.js",
            "main.js");

    private static final Pattern SLOT = Pattern.compile("\\{\\{|}}");

    private static volatile @Nullable PageTemplate shared;

    /** One more than there are slots, which stand between them. */
    private final List<byte[]> texts = new ArrayList<>();

    private final List<String> slots = new ArrayList<>();

    private PageTemplate() throws IOException {
        String[] pieces = SLOT.split(resource("page.html"), -1);
        StringBuilder text = new StringBuilder(pieces[0]);
        for (int i = 1; i < pieces.length; i += 2) {
            switch (pieces[i]) {
                case "style" -> text.append(resource("page.css"));
                case "script" -> {
                    for (String module : MODULES) {
                        appendCode(resource(module), text);
                    }
                }
                default -> {
                    texts.add(text.toString().getBytes(StandardCharsets.UTF_8));
                    slots.add(pieces[i]);
                    text.setLength(0);
                }
            }
            text.append(pieces[i + 1]);
        }
        texts.add(text.toString().getBytes(StandardCharsets.UTF_8));
    }

    static void write(PageOutput out, Filler filler) throws IOException {
        PageTemplate template = shared;
        if (template == null) {
            template = new PageTemplate();
            shared = template;
        }
        for (int i = 0; i < template.slots.size(); i++) {
            out.bytes(template.texts.get(i));
            filler.fill(template.slots.get(i));
        }
        out.bytes(template.texts.getLast());
        out.flush();
    }

    /** Leaves out imports, indents and lines of comment, which are much of the script. */
    private static void appendCode(String module, StringBuilder code) {
        boolean inComment = false;
        for (String indented : module.split("\n", -1)) {
            String line = indented.strip();
            if (inComment || line.startsWith("/*")) {
                int end = line.indexOf("*/");
                inComment = end < 0;
                line = inComment ? "" : line.substring(end + 2);
            }
            if (!line.isEmpty() && !line.startsWith("//") && !line.startsWith("import ")) {
                code.append(line).append('\n');
            }
        }
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = PageTemplate.class.getResourceAsStream(name)) {
            if (in == null) {
                throw new IOException("this copy of Sonde lacks its resource " + name);
            }
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
