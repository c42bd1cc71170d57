package dev.sonde.command;

import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file in whose name {@code %t} stands for a time, {@code %p} for this process's id and {@code %%} for itself. */
record FilePattern(Path file) {
    private static final Pattern PLACEHOLDER = Pattern.compile("%[tp%]");
    private static final Pattern STAMP = Pattern.compile("(?=(\\d{8}-\\d{6}))");

    /** In UTC, where no hour comes twice. */
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern("uuuuMMdd-HHmmss", Locale.ROOT)
            .withZone(ZoneOffset.UTC)
            .withResolverStyle(ResolverStyle.STRICT);

    boolean hasTime() {
        return holds("%t");
    }

    boolean varies() {
        return hasTime() || holds("%p");
    }

    Path at(Instant time) {
        Matcher placeholders = PLACEHOLDER.matcher(name());
        if (!placeholders.find()) {
            return file;
        }
        return file.resolveSibling(placeholders.replaceAll(found -> switch (found.group()) {
            case "%t" -> TIME.format(time);
            case "%p" -> Long.toString(ProcessHandle.current().pid());
            default -> "%";
        }));
    }

    /** The time for which this process would choose just this name, if there is one. */
    @Nullable
    Instant timeOf(String name) {
        for (Matcher stamp = STAMP.matcher(name); stamp.find(); ) {
            Instant time = parse(stamp.group(1));
            if (time != null && at(time).getFileName().toString().equals(name)) {
                return time;
            }
        }
        return null;
    }

    private static @Nullable Instant parse(String stamp) {
        try {
            return TIME.parse(stamp, Instant::from);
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
