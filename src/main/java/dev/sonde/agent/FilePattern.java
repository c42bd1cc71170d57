package dev.sonde.agent;

import dev.sonde.model.ProcessId;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.HashSet;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file in whose name {@code %t} stands for a time, {@code %p} for a process's id and {@code %%} for itself. */
record FilePattern(Path file) {
    /** The process and the time for which a name was chosen. */
    record Maker(long pid, Instant time) {}

    private static final Pattern PLACEHOLDER = Pattern.compile("%[tp%]");

    /** Apart, so that a start whose file has no time in its name does not make it. */
    private static final class Stamps {
        /** In UTC, where no hour comes twice. */
        static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT)
                .withZone(ZoneOffset.UTC)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    boolean hasTime() {
        return holds("%t");
    }

    boolean varies() {
        return hasTime() || holds("%p");
    }

    /** This process's file for that time. */
    Path at(Instant time) {
        return replace(placeholder -> switch (placeholder) {
            case "%t" -> Stamps.TIME.format(time);
            case "%p" -> Long.toString(ProcessId.get());
            default -> "%";
        });
    }

    /** The same pattern with {@code %p} filled in. */
    Path ofProcess(long pid) {
        return replace(placeholder -> placeholder.equals("%p") ? Long.toString(pid) : placeholder);
    }

    /** Reads the names that a pattern with a time can give. Without {@code %p}, their maker is this process. */
    Function<String, Optional<Maker>> reader() {
        Pattern shape = shape();
        boolean namesProcess = holds("%p");
        long self = ProcessId.get();
        return name -> {
            Matcher match = shape.matcher(name);
            return Optional.ofNullable(match.matches() ? parse(match.group("t")) : null)
                    .map(time -> new Maker(namesProcess ? Long.parseLong(match.group("p")) : self, time));
        };
    }

    private Pattern shape() {
        StringBuilder shape = new StringBuilder();
        Set<String> seen = new HashSet<>();
        for (String part : PLACEHOLDER.splitWithDelimiters(name(), -1)) {
            shape.append(
                    switch (part) {
                        case "%t" -> seen.add(part) ? "(?<t>\\d{8}-\\d{6})" : "\\k<t>";
                        case "%p" -> seen.add(part) ? "(?<p>[1-9]\\d{0,9})" : "\\k<p>";
                        case "%%" -> "%";
                        default -> Pattern.quote(part);
                    });
        }
        return Pattern.compile(shape.toString());
    }

    private Path replace(UnaryOperator<String> value) {
        Matcher placeholders = PLACEHOLDER.matcher(name());
        return placeholders.find()
                ? file.resolveSibling(placeholders.replaceAll(found -> value.apply(found.group())))
                : file;
    }

    private static @Nullable Instant parse(String stamp) {
        try {
            return Stamps.TIME.parse(stamp, Instant::from);
        } catch (DateTimeParseException _) {
            return null;
        }
    }

    private boolean holds(String placeholder) {
        return PLACEHOLDER
                .matcher(name())
                .results()
                .anyMatch(found -> found.group().equals(placeholder));
    }

    private String name() {
        return Objects.toString(file.getFileName(), "");
    }
}
