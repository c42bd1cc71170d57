package dev.sonde.assertj;

import dev.sonde.catalog.MethodSearch;
import dev.sonde.model.Estimate;
import dev.sonde.model.Frame;
import dev.sonde.model.NamePattern;
import dev.sonde.model.Units;
import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** Judges the share of the methods that a pattern matches. */
final class ShareBudget {
    private final NamePattern pattern;
    private final String text;

    ShareBudget(String text) {
        pattern = new NamePattern(text);
        this.text = text;
    }

    void atLeast(ProfileUnderTest profile, double bound) {
        requireGrounds(samplesToFail(bound), profile);
        if (profile.share(pattern).high() < bound) {
            throw broken("at least " + Units.percent(bound), profile)
                    .followedBy(CallPaths.outside(pattern, profile.data()).heaviest("Where it went instead:"));
        }
    }

    void atMost(ProfileUnderTest profile, double bound) {
        requireGrounds(samplesToFail(1 - bound), profile);
        if (profile.share(pattern).low() > bound) {
            throw broken("at most " + Units.percent(bound), profile)
                    .followedBy(CallPaths.into(pattern, profile.data()).heaviest("Call paths to blame:"));
        }
    }

    void noMoreThan(ProfileUnderTest profile, ProfileUnderTest baseline, double tolerance) {
        requireGrounds(ProfileUnderTest.MIN_SAMPLES, profile, baseline);
        Estimate growth = profile.share(pattern).minus(baseline.share(pattern));
        if (growth.low() > tolerance) {
            throw new BudgetFailure(
                            "Expected the share of \"" + text + "\" to grow by at most " + points(tolerance)
                                    + " points, but it grew by " + points(growth.value()) + " (95% interval "
                                    + points(growth.low()) + " to " + points(growth.high()) + ").",
                            "Now:      " + measured(profile),
                            "Baseline: " + measured(baseline))
                    .followedBy(CallPaths.into(pattern, profile.data())
                            .sharesGrownSince(CallPaths.into(pattern, baseline.data())));
        }
    }

    /** With fewer, even the worst share would pass a bound that is this far from it. */
    private static long samplesToFail(double distance) {
        double needed = distance == 0 ? 0 : Math.ceil(Estimate.samplesToRuleOut(distance)) + 1;
        return (long) Math.max(ProfileUnderTest.MIN_SAMPLES, needed);
    }

    private void requireGrounds(long samples, ProfileUnderTest... profiles) {
        Set<Frame> sampled = new HashSet<>();
        for (ProfileUnderTest profile : profiles) {
            profile.requireInScope();
            profile.requireSamples(samples);
            sampled.addAll(profile.data().frames());
        }
        MethodSearch.problem(text, sampled).ifPresent(reason -> {
            throw new BudgetFailure("The pattern \"" + text + "\" names no method that can be sampled.", reason);
        });
    }

    private BudgetFailure broken(String bound, ProfileUnderTest profile) {
        return new BudgetFailure(
                "Expected " + bound + " of the " + profile.data().metric() + " profile in \"" + text + "\",",
                "but found " + measured(profile));
    }

    private String measured(ProfileUnderTest profile) {
        Estimate share = profile.share(pattern);
        return Units.percent(share.value()) + ", with a margin of " + points(share.margin()) + " points (95% interval "
                + Units.percent(share.low()) + " to " + Units.percent(share.high()) + "), from " + profile.size() + '.';
    }

    private static String points(double share) {
        return String.format(Locale.ROOT, "%.1f", 100 * share);
    }
}
