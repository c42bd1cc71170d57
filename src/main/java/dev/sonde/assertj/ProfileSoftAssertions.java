package dev.sonde.assertj;

import dev.sonde.Profile;
import org.assertj.core.api.SoftAssertions;

/** AssertJ's soft assertions, with those on profiles added. {@code SoftAssertionsExtension} can supply it. */
public final class ProfileSoftAssertions extends SoftAssertions {
    /** Collects failures until {@link #assertAll()}. */
    public ProfileSoftAssertions() {}

    /** Begins soft assertions on a profile. On the module path, those that it inherits from AssertJ stay hard. */
    public ProfileAssert assertThat(Profile profile) {
        // AssertJ cannot define a proxy in a module that it does not read.
        return ProfileAssert.class.getModule().isNamed()
                ? new ProfileAssert(profile, this)
                : proxy(ProfileAssert.class, Profile.class, profile);
    }
}
