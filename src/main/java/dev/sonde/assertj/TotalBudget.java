package dev.sonde.assertj;

import dev.sonde.config.RecordingConfig;
import dev.sonde.model.Estimate;
import dev.sonde.model.Metrics;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;

/** Judges the sum of a profile's weights. */
final class TotalBudget {
    /** Below this interval, counting costs little more than sampling. */
    private static final int MIN_SAMPLED_BYTES = 64;

    private final ProfileUnderTest profile;

    TotalBudget(ProfileUnderTest profile) {
        this.profile = profile;
    }

    /** @param noun what the budget is, as {@link Units#noun} has it */
    void atMost(long budget, String noun) {
        String own = Units.noun(profile.data().metric());
        if (!own.equals(noun)) {
            throw new BudgetFailure("The " + profile.data().metric() + " profile is not in "
                    + switch (noun) {
                        case "size" -> "bytes";
                        case "count" -> "events";
                        default -> noun;
                    }
                    + ". Fix: use "
                    + switch (own) {
                        case "size" -> "totalsAtMostBytes.";
                        case "count" -> "totalsAtMostEvents.";
                        default -> "totalsAtMost(Duration).";
                    });
        }
        profile.requireInScope();
        double bound = (double) budget;
        if (Estimate.ofTotal(profile.data()).low() > bound) {
            throw new BudgetFailure(
                            "Expected the " + profile.data().metric() + " profile to total at most "
                                    + (profile.data().hasExactTotal() ? Units.count(budget) + " B" : amount(bound))
                                    + ',',
                            "but found " + measured(profile))
                    .followedBy(CallPaths.all(profile.data()).heaviest("Call paths to blame:"));
        }
        requireGrounds(bound);
    }

    void noMoreThan(ProfileUnderTest baseline, double tolerance) {
        profile.requireInScope();
        baseline.requireInScope();
        baseline.requireSamples(baseline.data().hasExactTotal() ? 0 : ProfileUnderTest.MIN_SAMPLES);
        if (baseline.data().duration().isZero()) {
            throw new BudgetFailure("The baseline has no true total, since collapsed text does not give its interval."
                    + " Fix: save the baseline as .html.");
        }
        Estimate allowed = Estimate.ofTotal(baseline.data()).times(1 + tolerance);
        if (Estimate.ofTotal(profile.data()).minus(allowed).low() > 0) {
            double growth =
                    (double) profile.data().total() / (double) baseline.data().total() - 1;
            throw new BudgetFailure(
                            "Expected the total to grow by at most " + Units.percent(tolerance) + ", but it grew by "
                                    + Units.percent(growth) + '.',
                            "Now:      " + measured(profile),
                            "Baseline: " + measured(baseline))
                    .followedBy(CallPaths.all(profile.data())
                            .weightsGrownSince(CallPaths.all(baseline.data()), this::amount));
        }
        requireGrounds(allowed.low());
    }

    /** Few samples are themselves proof of a small total, if the bound is above all that they could have missed. */
    private void requireGrounds(double bound) {
        ProfileData data = profile.data();
        double most = Estimate.ofTotal(data).high();
        double lost = data.provenance().losses().values().stream()
                .mapToDouble(Long::doubleValue)
                .sum();
        if ((lost > (double) data.total() || data.hasExactTotal()) && most + lost > bound) {
            throw new BudgetFailure("Too much was lost to tell: " + amount(lost) + " is in no sample, against "
                            + amount((double) data.total()) + " that is.")
                    .followedBy(data.trust().toString().lines().toList());
        }
        if (most > bound && Math.round(Estimate.effectiveSamples(data)) < ProfileUnderTest.MIN_SAMPLES) {
            throw new BudgetFailure(
                    "Too few samples to tell whether the total is within " + amount(bound) + ": it is "
                            + measured(profile),
                    advice(bound));
        }
    }

    private String advice(double bound) {
        double interval = bound / ProfileUnderTest.MIN_SAMPLES / 2;
        boolean inBytes = Units.isInBytes(profile.data().metric());
        String repeat = "repeat the work and raise the budget to match.";
        if (inBytes && interval < MIN_SAMPLED_BYTES) {
            return profile.data().interval() == 1
                    ? "Fix: count on HotSpot beside no other recorder of allocations, and with the portable sampler on"
                            + " one platform thread; or "
                            + repeat
                    : "Fix: count every allocation with intervalBytes(1), or " + repeat;
        }
        double possible =
                Math.max(interval, Metrics.isTime(profile.data().metric()) ? (double) RecordingConfig.MIN_INTERVAL : 1);
        return possible >= (double) profile.data().interval()
                ? "Fix: " + repeat
                : "Fix: use an interval of " + amount(possible) + (possible == interval ? " or less" : "") + ", or "
                        + repeat;
    }

    private String measured(ProfileUnderTest profile) {
        Estimate total = Estimate.ofTotal(profile.data());
        if (profile.data().hasExactTotal()) {
            return "exactly " + Units.count(profile.data().total()) + " B.";
        }
        return amount(total.value()) + ", with a margin of " + amount(total.margin()) + " (95% interval "
                + amount(total.low()) + " to " + amount(total.high()) + "), from " + profile.size() + '.';
    }

    private String amount(double weight) {
        return Units.weight(profile.data().metric(), Math.round(weight));
    }
}
