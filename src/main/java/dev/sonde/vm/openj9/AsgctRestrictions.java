package dev.sonde.vm.openj9;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The one table of where OpenJ9's {@code AsyncGetCallTrace} would harm the program. */
public final class AsgctRestrictions {
    private static final String PREFIX = "openj9-0.";
    private static final int UNKNOWN = -1;
    private static final int ANY = Integer.MAX_VALUE;

    /** It holds for the releases from one 0.x to another, under an option that begins so, if it names one. */
    private record Gate(int first, int last, String option, String reason) {}

    private static final List<Gate> AGAINST_ASGCT = List.of(
            new Gate(UNKNOWN, ANY, "-Xrs", "it fails an assertion under -Xrs. Fix: drop that option"),
            new Gate(UNKNOWN, UNKNOWN, "", "this build of OpenJ9 is no numbered release"),
            // OpenJ9's issues 20577 and 24472.
            new Gate(0, 50, "", "it can loop for ever before OpenJ9 0.51. Fix: upgrade"),
            new Gate(59, 60, "", "it can deadlock in OpenJ9 0.59 and 0.60. Fix: upgrade"));

    private AsgctRestrictions() {}

    /**
     * What completes "since …", or null if it is safe.
     *
     * @param version the value of {@code java.vm.version}
     */
    public static @Nullable String againstAsgct(String version, List<String> options) {
        int release = release(version);
        for (Gate gate : AGAINST_ASGCT) {
            if (release >= gate.first && release <= gate.last && (gate.option.isEmpty() || has(options, gate.option))) {
                return gate.reason;
            }
        }
        return null;
    }

    private static boolean has(List<String> options, String start) {
        return options.stream().anyMatch(option -> option.startsWith(start));
    }

    private static int release(String version) {
        int start = version.indexOf(PREFIX) + PREFIX.length();
        int end = start < PREFIX.length() ? -1 : version.indexOf('.', start);
        try {
            return end < 0 ? UNKNOWN : Integer.parseInt(version, start, end, 10);
        } catch (NumberFormatException e) {
            return UNKNOWN;
        }
    }
}
