package dev.sonde.assertj;

import dev.sonde.catalog.MethodSearch;
import dev.sonde.store.Estimate;
import dev.sonde.store.Frame;
import dev.sonde.store.NamePattern;
import dev.sonde.store.Units;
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

    void atLeast(Evidence profile, double bound) {
        requireGrounds(samplesToFail(bound), profile);
        if (profile.share(pattern).high() < bound) {
            throw broken("at least " + Units.percent(bound), profile)
                    .followedBy(CallPaths.outside(pattern, profile.data()).heaviest("Where it went instead:"));
        }
    }

    void atMost(Evidence profile, double bound) {
        requireGrounds(samplesToFail(1 - bound), profile);
        if (profile.share(pattern).low() > bound) {
            throw broken("at most " + Units.percent(bound), profile)
                    .followedBy(CallPaths.into(pattern, profile.data()).heaviest("Call paths to blame:"));
        }
    }

    void noMoreThan(Evidence profile, Evidence baseline, double tolerance) {
        requireGrounds(Evidence.FEWEST_SAMPLES, profile, baseline);
        Estimate growth = profile.share(pattern).minus(baseline.share(pattern));
        if (growth.low() > tolerance) {
            throw new Objection(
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
        return (long) Math.max(Evidence.FEWEST_SAMPLES, needed);
    }

    private void requireGrounds(long samples, Evidence... profiles) {
        Set<Frame> sampled = new HashSet<>();
        for (Evidence profile : profiles) {
            profile.requireInScope();
            profile.requireSamples(samples);
            sampled.addAll(profile.frames());
        }
        MethodSearch.objection(text, sampled).ifPresent(reason -> {
            throw new Objection("The pattern \"" + text + "\" names no method that can be sampled.", reason);
        });
    }

    private Objection broken(String bound, Evidence profile) {
        return new Objection(
                "Expected " + bound + " of the " + profile.data().metric() + " profile in \"" + text + "\",",
                "but found " + measured(profile));
    }

    private String measured(Evidence profile) {
        Estimate share = profile.share(pattern);
        return Units.percent(share.value()) + ", with a margin of " + points(share.margin()) + " points (95% interval "
                + Units.percent(share.low()) + " to " + Units.percent(share.high()) + "), from " + profile.size() + '.';
    }

    private static String points(double share) {
        return String.format(Locale.ROOT, "%.1f", 100 * share);
    }
}
