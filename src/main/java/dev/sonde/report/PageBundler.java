package dev.sonde.report;

import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Joins {@code page.html}, its style and its script into what {@link PageTemplate} reads. The build runs it, and leaves
 * it out of the jar.
 */
public final class PageBundler {
    /** Each stands after those that it imports. Joined, they share one scope. */
    private static final List<String> MODULES = List.of(
            "dom.js",
            "units.js",
            "estimate.js",
            "cursor.js",
            "origins.js",
            "profile.js",
            "durations.js",
            "rows.js",
            "spans.js",
            "holders.js",
            "methods.js",
            "calls.js",
            "shape.js",
            "stacks.js",
            "times.js",
            "selection.js",
            "nearest.js",
            "view.js",
            "address.js",
            "trail.js",
            "selector.js",
            "tree.js",
            "paint.js",
            "graph.js",
            "tooltip.js",
            "pointer.js",
            "picker.js",
            "timeline.js",
            "activity.js",
            "lanes.js",
            "bars.js",
            "histogram.js",
            "slowest.js",
            "spanwork.js",
            "spanline.js",
            "spanpanel.js",
            "filters.js",
            "captions.js",
            "backtracking.js",
            "search.js",
            "matches.js",
            "finder.js",
            "columns.js",
            "names.js",
            "table.js",
            "neighbours.js",
            "detail.js",
            "chips.js",
            "clipboard.js",
            "actions.js",
            "menu.js",
            "theme.js",
            "page.js",
            "controls.js",
            "keys.js",
            "main.js");

    private PageBundler() {}

    /** Takes the folder of the page's sources, and the folder to write to. */
    public static void main(String[] arguments) throws IOException {
        Path sources = Path.of(arguments[0]);
        String[] pieces = Files.readString(sources.resolve("page.html")).split("\\{\\{|}}", -1);
        Path bundle = Path.of(arguments[1], PageTemplate.RESOURCE);
        try (DataOutputStream out = new DataOutputStream(Files.newOutputStream(bundle))) {
            StringBuilder text = new StringBuilder(pieces[0]);
            for (int i = 1; i < pieces.length; i += 2) {
                switch (pieces[i]) {
                    case "style" -> text.append(Files.readString(sources.resolve("page.css")));
                    case "script" -> {
                        for (String module : MODULES) {
                            appendCode(Files.readString(sources.resolve(module)), text);
                        }
                    }
                    default -> {
                        write(text.toString(), out);
                        write(pieces[i], out);
                        text.setLength(0);
                    }
                }
                text.append(pieces[i + 1]);
            }
            write(text.toString(), out);
            write(PageTemplate.END, out);
        }
    }

    private static void write(String text, DataOutputStream out) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        out.writeInt(bytes.length);
        out.write(bytes);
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
}
