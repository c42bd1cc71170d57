package dev.sonde.report;

import dev.sonde.model.ProfileData;
import dev.sonde.model.UnpackedLibraries;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Two profiles that can be compared, and the words that stand around their table or graph. */
record Comparison(ProfileData before, ProfileData after) {
    private static final String BEFORE = "Before: ";
    private static final String AFTER = "After: ";

    Comparison {
        if (before.metric() != after.metric()) {
            throw new IllegalArgumentException("Cannot compare profiles of different metrics: the first is of "
                    + before.metric() + " and the second of " + after.metric() + ". Record both with the same one.");
        }
        if (before.total() == 0 || after.total() == 0) {
            throw new IllegalArgumentException("Cannot compare the profiles: the "
                    + (before.total() == 0 ? "first" : "second")
                    + " has no samples. Record for longer, or with a shorter interval.");
        }
        before = UnpackedLibraries.named(before);
        after = UnpackedLibraries.named(after);
    }

    String title() {
        return Captions.title(after) + "s compared";
    }

    List<String> extents() {
        return ofBoth(data -> List.of(Captions.extent(data)));
    }

    List<String> warnings() {
        return ofBoth(Captions::warnings);
    }

    /** The lines of each profile's trust text, of which the first says which profile it is. */
    List<List<String>> trusts() {
        return List.of(trust(BEFORE, before), trust(AFTER, after));
    }

    private static List<String> trust(String side, ProfileData data) {
        List<String> lines = Captions.trust(data);
        String headline = lines.getFirst().replaceFirst("^Trust: ", "");
        return Stream.concat(Stream.of(side + headline), lines.stream().skip(1)).toList();
    }

    private List<String> ofBoth(Function<ProfileData, List<String>> lines) {
        return Stream.concat(
                        lines.apply(before).stream().map(BEFORE::concat),
                        lines.apply(after).stream().map(AFTER::concat))
                .toList();
    }
}
