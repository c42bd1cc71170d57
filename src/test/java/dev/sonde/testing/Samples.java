package dev.sonde.testing;

import dev.sonde.Profile;
import dev.sonde.Settings;
import dev.sonde.config.Quantities;
import dev.sonde.model.ProfileData;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Sample;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Questions that many tests ask of a profile. */
public final class Samples {
    /** Thousands of samples in a second. */
    public static final Settings FAST = Settings.parse("cpu:200us");

    private Samples() {}

    public static List<CallFrame> javaFrames(Sample sample) {
        return sample.frames().stream()
                .filter(frame -> !frame.className().isEmpty())
                .toList();
    }

    public static List<String> names(List<CallFrame> frames) {
        return frames.stream().map(CallFrame::name).toList();
    }

    public static boolean holds(Sample sample, String methodName) {
        return sample.frames().stream().anyMatch(frame -> frame.methodName().equals(methodName));
    }

    /** The share of the weight in samples that pass the test; not a number if there is no sample. */
    public static double share(Profile profile, Predicate<Sample> test) {
        return (double) profile.filter(test).total() / (double) profile.total();
    }

    /** The nanoseconds that the JIT spent on Sonde, as the trust text gives them. */
    public static long compilingSonde(Profile profile) {
        Matcher note = Pattern.compile("The JIT spent about ([\\d.]+ \\w+) on Sonde")
                .matcher(profile.trust().details());
        return note.find() ? Quantities.time("note", note.group(1)).toNanos() : 0;
    }

    public static long sampledAndLost(Profile profile) {
        return profile.total()
                + ProfileData.behind(profile.trust()).provenance().losses().values().stream()
                        .mapToLong(Long::longValue)
                        .sum();
    }
}
