package dev.sonde.codec.pprof;

import static java.time.temporal.ChronoUnit.NANOS;

import dev.sonde.model.Loss;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What pprof has no field for, as comments of the form {@code sonde cpu warning: text}. pprof shows those that do not
 * begin with {@code #}. When it merges files, it keeps the comments of all.
 */
final class Comments {
    private static final Pattern OWN = Pattern.compile("#?sonde (\\w+) (\\w+): (.*)", Pattern.DOTALL);

    private Comments() {}

    static List<String> of(ProfileData data) {
        String shown = "sonde " + data.metric() + ' ';
        String hidden = '#' + shown;
        Provenance provenance = data.provenance();
        List<String> lines = new ArrayList<>();
        lines.add(hidden + "interval: " + data.interval());
        lines.add(hidden + "span: " + data.start() + ' ' + data.duration());
        for (Loss loss : Loss.values()) {
            if (provenance.losses().containsKey(loss)) {
                lines.add(hidden + loss + ": " + provenance.losses().get(loss));
            }
        }
        provenance.warnings().forEach(text -> lines.add(shown + "warning: " + text));
        provenance.notes().forEach(text -> lines.add(hidden + "note: " + text));
        provenance.outOfScope().saved().forEach(text -> lines.add(hidden + "strays: " + text));
        provenance.ownCode().saved().forEach(text -> lines.add(hidden + "own: " + text));
        String headline = data.trustText().lines().findFirst().orElseThrow();
        lines.add(shown + "trust: " + headline.replaceFirst("^Trust: ", ""));
        return lines;
    }

    static boolean areSondes(List<String> comments) {
        return comments.stream().anyMatch(line -> OWN.matcher(line).matches());
    }

    /** The profile with what the comments say of it. Other programs' comments become notes. */
    static ProfileData applied(List<String> comments, ProfileData data) {
        Metric metric = data.metric();
        long interval = data.interval();
        Instant start = data.start();
        Duration duration = data.duration();
        int spans = 0;
        OutOfScopeWork outOfScope = OutOfScopeWork.NONE;
        Map<Loss, Long> losses = new EnumMap<>(Loss.class);
        List<String> warnings = new ArrayList<>(data.provenance().warnings());
        List<String> notes = new ArrayList<>(data.provenance().notes());
        List<String> ownCode = new ArrayList<>();
        for (String line : comments) {
            Matcher own = OWN.matcher(line);
            if (!own.matches()) {
                notes.add(line);
            } else if (own.group(1).equals(metric.toString())) {
                String text = own.group(3);
                try {
                    switch (own.group(2)) {
                        case "interval" -> interval = Math.max(1, Long.parseLong(text));
                        case "span" -> {
                            int space = text.indexOf(' ');
                            Instant from = Instant.parse(text.substring(0, Math.max(0, space)));
                            Duration length = Duration.parse(text.substring(space + 1));
                            if (length.toNanos() >= 0 && Instant.EPOCH.until(from, NANOS) >= 0) {
                                start = spans == 0 ? from : data.start();
                                duration = spans == 0 ? length : data.duration();
                                spans++;
                            }
                        }
                        case "warning" -> warnings.add(text);
                        case "note" -> notes.add(text);
                        case "own" -> ownCode.add(text);
                        case "strays" -> outOfScope = outOfScope.orLarger(OutOfScopeWork.parse(text));
                        default -> addLoss(own.group(2), text, losses);
                    }
                } catch (NumberFormatException | DateTimeParseException | ArithmeticException _) {
                    warnings.add(Provenance.damaged("its comment on the " + own.group(2) + " holds no valid value"));
                }
            }
        }
        Provenance provenance = new Provenance(losses, warnings, notes, outOfScope, OwnCode.read(ownCode));
        return new ProfileData(metric, interval, start, duration, data.events(), provenance);
    }

    private static void addLoss(String name, String weight, Map<Loss, Long> losses) {
        for (Loss loss : Loss.values()) {
            if (loss.name().equals(name)) {
                losses.merge(loss, Math.max(0, Long.parseLong(weight)), Math::addExact);
            }
        }
    }
}
