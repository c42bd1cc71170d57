package dev.sonde.sample;

/** How right a profile is. Its text is one line when all is well, and has one more for each problem, with its fix. */
public interface Trust {
    /** The samples in the profile: the sum of {@link #exact()}, {@link #biased()} and {@link #partial()}. */
    long samples();

    /** The samples with a whole stack, taken at their instant. */
    long exact();

    /** The samples whose stack was taken a little later, where the thread could stop. */
    long biased();

    /** The samples that hold only the frames that are sure. */
    long partial();

    /** The intervals that were used but are in no sample. */
    long lost();

    /**
     * The error of a share: half the width of its 95% confidence interval, and for the portable sampler its bias.
     *
     * @param share a share of this profile, from 0 to 1
     */
    double margin(double share);

    /** The whole account, for people: every flaw and loss, however small, the engine, the clock and Sonde's own cost. */
    default String details() {
        return toString();
    }
}
