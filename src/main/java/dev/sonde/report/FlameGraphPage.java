package dev.sonde.report;

import dev.sonde.codec.html.EmbeddedWriter;
import dev.sonde.io.PageOutput;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Instant;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Writes the flame graph of one profile, or of two that are compared. */
public final class FlameGraphPage {
    /** Readers of every release look for exactly this. */
    public static final String DATA_TAG = "<script type=\"text/plain\" id=\"sonde-profile\">";

    private static final String BEFORE_TAG = "<script type=\"text/plain\" id=\"sonde-before\">";

    private record Words(String title, List<String> extents, List<String> warnings, List<List<String>> trusts) {}

    private FlameGraphPage() {}

    public static void write(ProfileData data, OutputStream out) throws IOException {
        List<String> extents = List.of(Captions.extent(data) + since(data.start()));
        Words words = new Words(Captions.title(data), extents, Captions.warnings(data), List.of(Captions.trust(data)));
        write(words, data, null, new PageOutput(out));
    }

    public static void write(Comparison both, OutputStream out) throws IOException {
        Words words = new Words(both.title(), both.extents(), both.warnings(), both.trusts());
        write(words, both.after(), both.before(), new PageOutput(out));
    }

    private static void write(Words words, ProfileData data, @Nullable ProfileData before, PageOutput out)
            throws IOException {
        for (PageTemplate.Piece piece : PageTemplate.pieces()) {
            out.bytes(piece.text());
            switch (piece.slot()) {
                case "title" -> out.text(escape(words.title()));
                case "extent" -> out.text(items(words.extents()));
                case "warnings" -> out.text(items(words.warnings()));
                case "trust" -> {
                    for (List<String> trust : words.trusts()) {
                        out.text("<details><summary>" + escape(trust.getFirst()) + "</summary>\n<ul>"
                                + items(trust.subList(1, trust.size())) + "</ul></details>");
                    }
                }
                case "profile" -> {
                    embed(DATA_TAG, data, out);
                    if (before != null) {
                        embed(BEFORE_TAG, before, out);
                    }
                }
                case PageTemplate.END -> out.flush();
                default -> throw new IllegalStateException("page.html has an unknown slot: " + piece.slot());
            }
        }
    }

    private static void embed(String tag, ProfileData data, PageOutput out) throws IOException {
        out.text(tag + '\n');
        EmbeddedWriter.write(data, out);
        out.text("</script>");
    }

    private static String since(Instant start) {
        String time = Units.utc(Instant.ofEpochSecond(start.getEpochSecond()));
        return start.equals(Instant.EPOCH) ? "" : ", from " + time.replace('T', ' ') + " UTC";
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
}
