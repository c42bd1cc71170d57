package dev.sonde.assertj;

import dev.sonde.engine.Request;
import dev.sonde.store.Dataset;
import dev.sonde.store.Estimate;
import dev.sonde.store.Units;

/** Judges the sum of a profile's weights. */
final class TotalBudget {
    /** Below this interval, counting costs little more than sampling. */
    private static final int SHORTEST_SAMPLED_BYTES = 64;

    private final Evidence profile;

    TotalBudget(Evidence profile) {
        this.profile = profile;
    }

    void atMost(long budget, boolean inBytes) {
        if (inBytes != Units.isInBytes(profile.data().metric())) {
            throw new Objection("The " + profile.data().metric() + " profile is not in " + (inBytes ? "bytes" : "time")
                    + ". Cure: use " + (inBytes ? "totalsAtMost(Duration)." : "totalsAtMostBytes."));
        }
        profile.requireInScope();
        double bound = (double) budget;
        if (Estimate.ofTotal(profile.data()).low() > bound) {
            throw new Objection(
                            "Expected the " + profile.data().metric() + " profile to total at most "
                                    + (profile.data().isExact() ? Units.count(budget) + " B" : amount(bound)) + ',',
                            "but found " + measured(profile))
                    .followedBy(CallPaths.all(profile.data()).heaviest("Call paths to blame:"));
        }
        requireGrounds(bound);
    }

    void noMoreThan(Evidence baseline, double tolerance) {
        profile.requireInScope();
        baseline.requireInScope();
        baseline.requireSamples(Evidence.FEWEST_SAMPLES);
        if (baseline.data().duration().isZero()) {
            throw new Objection("The baseline has no true total, since collapsed text does not give its interval."
                    + " Cure: save the baseline as .html.");
        }
        Estimate allowed = Estimate.ofTotal(baseline.data()).times(1 + tolerance);
        if (Estimate.ofTotal(profile.data()).minus(allowed).low() > 0) {
            double growth =
                    (double) profile.data().total() / (double) baseline.data().total() - 1;
            throw new Objection(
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
        Dataset data = profile.data();
        double most = Estimate.ofTotal(data).high();
        double lost = data.provenance().losses().values().stream()
                .mapToDouble(Long::doubleValue)
                .sum();
        if ((lost > (double) data.total() || data.isExact()) && most + lost > bound) {
            throw new Objection("Too much was lost to tell: " + amount(lost) + " is in no sample, against "
                            + amount((double) data.total()) + " that is.")
                    .followedBy(data.trust().toString().lines().toList());
        }
        if (most > bound && Math.round(Estimate.effectiveSamples(data)) < Evidence.FEWEST_SAMPLES) {
            throw new Objection(
                    "Too few samples to tell whether the total is within " + amount(bound) + ": it is "
                            + measured(profile),
                    advice(bound));
        }
    }

    private String advice(double bound) {
        double interval = bound / Evidence.FEWEST_SAMPLES / 2;
        boolean inBytes = Units.isInBytes(profile.data().metric());
        String repeat = "repeat the work and raise the budget to match.";
        if (inBytes && interval < SHORTEST_SAMPLED_BYTES) {
            return profile.data().interval() == 1
                    ? "Cure: count on HotSpot with Sonde's own walker, beside no other recorder of allocations; or "
                            + repeat
                    : "Cure: count every allocation with intervalBytes(1), or " + repeat;
        }
        double possible = inBytes ? interval : Math.max(interval, Request.SHORTEST_INTERVAL);
        return possible >= (double) profile.data().interval()
                ? "Cure: " + repeat
                : "Cure: use an interval of " + amount(possible) + (possible == interval ? " or less" : "") + ", or "
                        + repeat;
    }

    private String measured(Evidence profile) {
        Estimate total = Estimate.ofTotal(profile.data());
        if (profile.data().isExact()) {
            return "exactly " + Units.count(profile.data().total()) + " B.";
        }
        return amount(total.value()) + ", with a margin of " + amount(total.margin()) + " (95% interval "
                + amount(total.low()) + " to " + amount(total.high()) + "), from " + profile.size() + '.';
    }

    private String amount(double weight) {
        return Units.weight(profile.data().metric(), Math.round(weight));
    }
}
