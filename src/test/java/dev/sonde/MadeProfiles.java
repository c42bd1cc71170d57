package dev.sonde;

import dev.sonde.store.Dataset;

/** Lets tests in other packages make a profile whose samples they chose. */
public final class MadeProfiles {
    private MadeProfiles() {}

    public static Profile of(Dataset data) {
        return new Profile(data);
    }
}
