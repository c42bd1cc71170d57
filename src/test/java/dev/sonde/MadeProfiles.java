package dev.sonde;

import dev.sonde.model.ProfileData;

/** Lets tests in other packages make a profile whose samples they chose. */
public final class MadeProfiles {
    private MadeProfiles() {}

    public static Profile of(ProfileData data) {
        return new Profile(data);
    }
}
