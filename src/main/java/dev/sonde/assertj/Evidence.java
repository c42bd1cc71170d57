package dev.sonde.assertj;

import dev.sonde.Profile;
import dev.sonde.store.Dataset;
import dev.sonde.store.Estimate;
import dev.sonde.store.Event;
import dev.sonde.store.Frame;
import dev.sonde.store.NamePattern;
import dev.sonde.store.Stack;
import dev.sonde.store.Strays;
import dev.sonde.store.Units;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/** A profile or a baseline, and whether it is enough to judge by. */
final class Evidence {
    static final int FEWEST_SAMPLES = 30;

    private final String role;
    private final Dataset data;
    private final long samples;
    private final double effectiveSamples;

    Evidence(String role, Profile profile) {
        this.role = role;
        data = Dataset.behind(profile.trust());
        samples = profile.trust().samples();
        effectiveSamples = Estimate.effectiveSamples(data);
    }

    Evidence baseline(Profile baseline) {
        if (baseline.metric() != data.metric()) {
            throw new Objection("The baseline measures " + baseline.metric() + ", and the profile " + data.metric()
                    + ". Cure: record both with the same settings.");
        }
        return new Evidence("baseline", baseline);
    }

    Evidence baseline(Path file) {
        String cure = "Cure: if this run is good, copy its flame graph to that path, or call profile.save with it.";
        if (Files.notExists(file)) {
            throw new Objection("There is no baseline at " + file.toAbsolutePath() + '.', cure);
        }
        try {
            return baseline(Profile.read(file, data.metric()));
        } catch (UncheckedIOException e) {
            throw new Objection("The baseline is of no use. " + e.getMessage(), cure);
        }
    }

    Dataset data() {
        return data;
    }

    Estimate share(NamePattern pattern) {
        return data.isExact()
                ? Estimate.exactly(data.share(pattern))
                : Estimate.ofShare(data.share(pattern), effectiveSamples);
    }

    Set<Frame> frames() {
        Set<Stack> seen = new HashSet<>();
        Set<Frame> frames = new HashSet<>();
        for (Event event : data.events()) {
            for (Stack stack = event.stack(); stack != null && seen.add(stack); stack = stack.caller()) {
                frames.add(stack.frame());
            }
        }
        return frames;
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
            throw new Objection(
                    "Too few samples to tell: the " + role + " has " + size() + ", and this assertion needs "
                            + Units.count(needed) + '.',
                    "Cure: record for longer, use a shorter interval, or repeat short work with Sonde.profileFor.");
        }
    }

    void requireInScope() {
        Strays strays = data.provenance().strays();
        if (strays.share() > 0.5) {
            throw new Objection(
                    "Most of the work ran outside the " + role + "'s scope: " + Units.percent(strays.share())
                            + " of the program's " + Strays.measure(data.metric()) + ", on " + strays.where() + '.',
                    "Cure: hand pools their work through Sonde.wrap or Sonde.wrapExecutor, or record with wholeJvm()"
                            + " (scope=jvm).");
        }
    }
}
