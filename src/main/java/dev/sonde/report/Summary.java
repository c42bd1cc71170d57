package dev.sonde.report;

import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.MethodTotal;
import dev.sonde.model.Printable;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** The first screen of a profile: where its total went, the user's own methods, and how far to trust it. */
public final class Summary {
    static final int WIDTH = 100;

    private static final int HEIGHT = 25;
    private static final int MAX_ROWS = 12;
    private static final int MIN_ROWS = 3;
    private static final int MAX_WARNING_LINES = 6;
    private static final int MAX_PROBLEM_LINES = 7;

    private final ProfileData data;
    private final Shares shares;
    private final OwnMethods own;

    public Summary(ProfileData data) {
        this.data = data;
        shares = new Shares(data);
        own = new OwnMethods(data, shares);
    }

    /** It fits one screen, and ends without a line break. */
    public String text() {
        List<String> trust = trust();
        int around = head().size() + 1 + trust.size();
        int rows = MAX_ROWS;
        while (rows > MIN_ROWS && around + table(rows).size() > HEIGHT) {
            rows--;
        }
        return text(rows, trust);
    }

    /** The same without its headline, to follow a message that has given the total. */
    public String withoutHeadline() {
        String headline = Captions.title(data) + ": ";
        return text().lines().filter(line -> !line.startsWith(headline)).collect(Collectors.joining("\n"));
    }

    /** With so many methods, however long that makes it. */
    public String text(int rows) {
        return text(rows, trust());
    }

    private String text(int rows, List<String> trust) {
        List<String> lines = head();
        lines.addAll(table(rows));
        lines.add("");
        lines.addAll(trust);
        return String.join("\n", lines);
    }

    /** The same, or as much of it as jshell's echo has room for. */
    public String text(JshellValueLimit limit) {
        return limit.fit(this::text, MAX_ROWS, this::brief);
    }

    private List<String> head() {
        List<String> lines = some(TextTable.warnings(data), MAX_WARNING_LINES);
        lines.addAll(Layout.wrapped(Captions.title(data) + ": " + Captions.extent(data), WIDTH));
        for (String note : data.provenance().notes()) {
            if (note.startsWith(Provenance.RESIDENT_SIZE) || note.startsWith(Provenance.RUNS)) {
                lines.addAll(Layout.wrapped(note, WIDTH));
            }
        }
        lines.addAll(overview());
        lines.add("");
        return lines;
    }

    /** The split of the total, and which code is the user's. */
    List<String> overview() {
        if (data.events().isEmpty()) {
            return List.of();
        }
        String basis =
                own.isEmpty() ? "No own code was found in the samples. Fix: name it with app=PATTERN." : own.basis();
        return List.of(shares.line(), Layout.clipped(basis, WIDTH));
    }

    /** Empty if no own method was sampled. */
    List<String> ownTable(int rows, int width) {
        return own.isEmpty() ? List.of() : own.lines(rows, width);
    }

    private List<String> table(int rows) {
        if (!own.isEmpty()) {
            return own.lines(rows, WIDTH);
        }
        List<String> table = Sites.suit(data) ? new Sites(data).table(rows) : TextTable.methods(data, hot(), rows);
        return table.stream().map(line -> Layout.clipped(line, WIDTH)).toList();
    }

    private List<MethodTotal> hot() {
        return MethodTotal.of(data).stream().filter(method -> method.self() > 0).toList();
    }

    private List<String> trust() {
        List<String> all = data.trustInBrief();
        List<String> lines = Layout.wrapped(all.getFirst(), WIDTH);
        lines.addAll(some(all.stream().skip(1).map("  "::concat).toList(), MAX_PROBLEM_LINES));
        return lines;
    }

    /** As many of the sentences as fit so many lines, of the first at least its start. */
    private static List<String> some(List<String> sentences, int most) {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < sentences.size(); i++) {
            // A file's name stays whole, to be copied.
            String sentence = sentences.get(i);
            List<String> next =
                    sentence.contains(Provenance.DAMAGE) ? List.of(sentence) : Layout.wrapped(sentence, WIDTH);
            if (lines.size() + next.size() > (i == sentences.size() - 1 ? most : most - 1)) {
                lines.addAll(i == 0 ? next.subList(0, most - 1) : List.of());
                lines.add("  (" + (sentences.size() - i) + " more in trust(), and in a saved .html or .txt)");
                break;
            }
            lines.addAll(next);
        }
        return lines;
    }

    private List<String> brief(int rows) {
        List<String> lines = new ArrayList<>(List.of(gist()));
        lines.addAll(TextTable.warnings(data));
        lines.addAll(overview().stream().limit(1).toList());
        lines.addAll(table(rows));
        lines.add(data.trustInBrief().getFirst());
        return lines;
    }

    private String gist() {
        String start = Captions.title(data) + ": " + Units.weight(data.metric(), data.total()) + ", ";
        if (!data.provenance().warnings().isEmpty()) {
            return start + "with a warning";
        }
        if (!own.isEmpty()) {
            Map.Entry<String, String> first = own.first();
            return JshellValueLimit.gist(start + first.getKey() + " in ", first.getValue());
        }
        return hot().stream()
                .findFirst()
                .map(first -> JshellValueLimit.gist(
                        start + new Columns(data).share(first.self()) + " in ", Printable.of(first.name())))
                .orElse(start + "no samples");
    }
}
