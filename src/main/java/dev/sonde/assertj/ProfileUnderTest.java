package dev.sonde.assertj;

import dev.sonde.Profile;
import dev.sonde.model.Estimate;
import dev.sonde.model.NamePattern;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A profile or a baseline, and whether it is enough to judge by. */
final class ProfileUnderTest {
    static final int MIN_SAMPLES = 30;

    private final String role;
    private final ProfileData data;
    private final long samples;
    private final double effectiveSamples;

    ProfileUnderTest(String role, Profile profile) {
        this.role = role;
        data = ProfileData.behind(profile.trust());
        samples = profile.trust().samples();
        effectiveSamples = Estimate.effectiveSamples(data);
    }

    ProfileUnderTest baseline(Profile baseline) {
        if (baseline.metric() != data.metric()) {
            throw new BudgetFailure("The baseline measures " + baseline.metric() + ", and the profile " + data.metric()
                    + ". Fix: record both with the same settings.");
        }
        return new ProfileUnderTest("baseline", baseline);
    }

    ProfileUnderTest baseline(Path file) {
        String fix = "Fix: if this run is good, copy its flame graph to that path, or call profile.save with it.";
        if (Files.notExists(file)) {
            throw new BudgetFailure("There is no baseline at " + file.toAbsolutePath() + '.', fix);
        }
        try {
            return baseline(Profile.read(file, data.metric()));
        } catch (UncheckedIOException e) {
            throw new BudgetFailure("The baseline is of no use. " + e.getMessage(), fix);
        }
    }

    ProfileData data() {
        return data;
    }

    Estimate share(NamePattern pattern) {
        return data.isExact()
                ? Estimate.exactly(data.share(pattern))
                : Estimate.ofShare(data.share(pattern), effectiveSamples);
    }

    /** Such as {@code 500 samples}. */
    String size() {
        long effective = Math.round(effectiveSamples);
        return Units.count(samples)
                + (samples == 1 ? " sample" : " samples")
                + (effective < samples && !data.isExact()
                        ? " (worth " + Units.count(effective) + " of equal weight)"
                        : "");
    }

    void requireSamples(long needed) {
        if (Math.round(effectiveSamples) < needed && !data.isExact()) {
            throw new BudgetFailure(
                    "Too few samples to tell: the " + role + " has " + size() + ", and this assertion needs "
                            + Units.count(needed) + '.',
                    "Fix: record for longer, use a shorter interval, or repeat short work with Sonde.profileFor.");
        }
    }

    void requireInScope() {
        OutOfScopeWork outOfScope = data.provenance().outOfScope();
        if (outOfScope.share() > 0.5) {
            throw new BudgetFailure(
                    "Most of the work ran outside the " + role + "'s scope: " + Units.percent(outOfScope.share())
                            + " of the program's " + OutOfScopeWork.measure(data.metric()) + ", on "
                            + outOfScope.where() + '.',
                    "Fix: hand pools their work through Sonde.wrap or Sonde.wrapExecutor, or record with wholeJvm()"
                            + " (scope=jvm).");
        }
    }
}
