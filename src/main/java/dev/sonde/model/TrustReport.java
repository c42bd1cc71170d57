package dev.sonde.model;

import dev.sonde.sample.Sample.Accuracy;
import dev.sonde.sample.Trust;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Counts a profile's flaws and losses, and puts them in words. */
final class TrustReport implements Trust {
    /** On a share, by the calibration. */
    private static final double PORTABLE_BIAS = 0.1;

    /** A flaw or a loss of a smaller part of the samples is only among the details. */
    private static final double MIN_PROBLEM = 0.02;

    private record Fault(long count, String noun, String reason, String fix) implements Comparable<Fault> {
        @Override
        public int compareTo(Fault other) {
            return Long.compare(other.count, count);
        }
    }

    private final Map<Flaw, Long> flaws = new EnumMap<>(Flaw.class);
    private final ProfileData data;
    private final Provenance provenance;
    private final long interval;
    private final double effectiveSamples;

    TrustReport(ProfileData data) {
        this.data = data;
        provenance = data.provenance();
        interval = data.interval();
        for (Event event : data.events()) {
            flaws.put(event.flaw(), flaws.getOrDefault(event.flaw(), 0L) + event.count());
        }
        effectiveSamples = Estimate.effectiveSamples(data);
    }

    ProfileData data() {
        return data;
    }

    @Override
    public long samples() {
        return exact() + biased() + partial();
    }

    @Override
    public long exact() {
        return count(Accuracy.EXACT);
    }

    @Override
    public long biased() {
        return count(Accuracy.BIASED);
    }

    @Override
    public long partial() {
        return count(Accuracy.PARTIAL);
    }

    @Override
    public long lost() {
        long lost = 0;
        for (long weight : provenance.losses().values()) {
            lost += intervals(weight);
        }
        return lost;
    }

    @Override
    public double margin(double share) {
        if (!(share >= 0 && share <= 1)) {
            throw new IllegalArgumentException("A share is between 0 and 1, not " + share + ".");
        }
        return data.isExact()
                ? 0
                : Math.min(1, Estimate.ofShare(share, effectiveSamples).margin() + allowance(share));
    }

    /** How far the portable sampler's bias may move a share, beyond chance. What it could not see may have been anywhere. */
    private double allowance(double share) {
        double paused = (double) provenance.losses().getOrDefault(Loss.IN_PAUSE, 0L);
        double unseen = (paused == 0 ? 0 : paused / (paused + (double) data.total())) + part(Flaw.UNREACHED);
        double biased = part(Flaw.COOPERATIVE) + part(Flaw.FLIGHT_RECORDER) + part(Flaw.OLD_OBJECT);
        return biased * PORTABLE_BIAS + unseen * Math.max(share, 1 - share);
    }

    private double part(Flaw flaw) {
        return (double) flaws.getOrDefault(flaw, 0L) / (double) Math.max(1, samples());
    }

    private long count(Accuracy accuracy) {
        long count = 0;
        for (Flaw flaw : Flaw.values()) {
            count += flaw.accuracy() == accuracy ? flaws.getOrDefault(flaw, 0L) : 0;
        }
        return count;
    }

    private long intervals(long weight) {
        return (weight + interval / 2) / interval;
    }

    @Override
    public String toString() {
        double cost = Notes.ownCost(provenance.notes());
        List<String> lines = new ArrayList<>();
        lines.add(headline()
                + (cost > 0 ? " Sonde's own cost, with the JIT's: " + Units.percent(cost) + " of the CPU." : ""));
        lines.addAll(provenance.warnings());
        lines.addAll(problems());
        return JshellValueLimit.ofCaller().fit(joined(lines));
    }

    @Override
    public String details() {
        List<String> lines = new ArrayList<>(List.of(headline()));
        lines.addAll(provenance.warnings());
        lines.addAll(faults(0));
        lines.addAll(provenance.notes());
        return joined(lines);
    }

    List<String> brief() {
        String margin = data.isExact() || samples() == 0 ? "" : " Margin: " + Units.points(margin(0.5)) + " points.";
        List<String> lines = new ArrayList<>(List.of(samples() == 0 ? headline() : counts() + margin));
        lines.addAll(problems());
        return Printable.of(lines);
    }

    /** Notes name threads, and a saved file may hold any text. */
    private static String joined(List<String> lines) {
        return String.join("\n  ", Printable.of(lines));
    }

    private List<String> problems() {
        List<String> lines = faults(MIN_PROBLEM * (double) (samples() + lost()));
        provenance.notes().stream().filter(Notes::isProblem).forEach(lines::add);
        return lines;
    }

    /** A line for each flaw and loss of at least so many samples, the largest first. */
    private List<String> faults(double least) {
        List<Fault> faults = new ArrayList<>();
        for (Flaw flaw : Flaw.values()) {
            long count = flaw == Flaw.NONE ? 0 : flaws.getOrDefault(flaw, 0L);
            faults.add(new Fault(count, "sample", flaw.reason(), flaw.fix()));
        }
        for (Loss loss : Loss.values()) {
            long count = intervals(provenance.losses().getOrDefault(loss, 0L));
            faults.add(new Fault(count, "lost sample", loss.reason(), loss.fix()));
        }
        Collections.sort(faults);
        List<String> lines = new ArrayList<>();
        for (Fault fault : faults) {
            if (fault.count > 0 && (double) fault.count >= least) {
                lines.add(counted(fault.count, fault.noun) + ' ' + fault.reason + ". Fix: " + fault.fix + '.');
            }
        }
        return lines;
    }

    private String counts() {
        return "Trust: " + counted(samples(), "sample") + ": "
                + Units.count(exact()) + " exact, " + Units.count(biased()) + " biased, " + Units.count(partial())
                + " partial; " + Units.count(lost()) + " lost.";
    }

    private String headline() {
        if (data.isExact() || (samples() == 0 && data.hasExactTotal())) {
            return counts();
        }
        if (samples() == 0) {
            return counts() + " Fix: record for longer, use a shorter interval, or repeat short work with profileFor.";
        }
        return counts() + " Margin of error (95%): " + Units.points(margin(0.5)) + " points on a share of 50%, "
                + Units.points(margin(0.05)) + " on 5%.";
    }

    private static String counted(long count, String noun) {
        return Units.count(count) + ' ' + noun + (count == 1 ? "" : "s");
    }
}
