package dev.sonde.model;

/** A sampled quantity and its 95% confidence interval, which is seldom centred on it. */
public record Estimate(double value, double low, double high) {
    private static final double Z = 1.96;

    /**
     * How many samples of equal weight would tell as much as these do (Kish's effective sample size). A large
     * object was sure to be sampled, so at most two intervals of its weight are chance.
     */
    public static double effectiveSamples(ProfileData data) {
        double total = 0;
        double squares = 0;
        // Collapsed text has an interval of one byte, and lines that are sums.
        double chance =
                Units.isInBytes(data.metric()) && data.interval() > 1 ? 2.0 * data.interval() : Double.MAX_VALUE;
        for (Event event : data.events()) {
            total += (double) event.weight();
            double each = (double) event.weight() / (double) event.count();
            squares += (double) event.weight() * Math.min(each, chance);
        }
        return squares == 0 ? 0 : total * total / squares;
    }

    public static Estimate exactly(double value) {
        return new Estimate(value, value, value);
    }

    /** Wilson's interval, which stays honest near 0 and 1 and with few samples. */
    public static Estimate ofShare(double share, double samples) {
        double centre = (samples * share + Z * Z / 2) / (samples + Z * Z);
        double margin = Z * Math.sqrt(samples * share * (1 - share) + Z * Z / 4) / (samples + Z * Z);
        return new Estimate(share, Math.clamp(centre - margin, 0, share), Math.clamp(centre + margin, share, 1));
    }

    /** The score interval of a Poisson count. A timer is more regular than that, so for time it errs on the wide side. */
    public static Estimate ofTotal(ProfileData data) {
        double samples = effectiveSamples(data);
        double total = (double) data.total();
        if (data.hasExactTotal()) {
            return exactly(total);
        }
        double weight = samples == 0 ? (double) data.interval() : total / samples;
        double centre = samples + Z * Z / 2;
        double margin = Z * Math.sqrt(samples + Z * Z / 4);
        return new Estimate(total, Math.clamp(weight * (centre - margin), 0, total), weight * (centre + margin));
    }

    /** The number of samples past which a share of 0 has an interval that ends below this share. */
    public static double samplesToRuleOut(double share) {
        return Z * Z * (1 - share) / share;
    }

    /** Half the interval's width. */
    public double margin() {
        return (high - low) / 2;
    }

    public Estimate times(double factor) {
        return new Estimate(value * factor, low * factor, high * factor);
    }

    /** The difference from an independent estimate, with Newcombe's interval. */
    public Estimate minus(Estimate other) {
        double difference = value - other.value;
        return new Estimate(
                difference,
                difference - Math.hypot(value - low, other.high - other.value),
                difference + Math.hypot(high - value, other.value - other.low));
    }
}
