package dev.sonde.assertj;

import dev.sonde.Profile;
import org.assertj.core.api.SoftAssertions;

/** AssertJ's soft assertions, with those on profiles added. {@code SoftAssertionsExtension} can supply it. */
public class ProfileSoftAssertions extends SoftAssertions {
    /** Collects failures until {@link #assertAll()}. */
    public ProfileSoftAssertions() {}

    /** Begins soft assertions on a profile. */
    public ProfileAssert assertThat(Profile profile) {
        return proxy(ProfileAssert.class, Profile.class, profile);
    }
}
