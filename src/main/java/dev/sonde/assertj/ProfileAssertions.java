package dev.sonde.assertj;

import dev.sonde.Profile;

/**
 * The way into the assertions. It may be imported statically beside AssertJ's own {@code assertThat}.
 *
 * <pre>{@code
 * assertThat(profile).spendsAtLeast(0.5, "Parser.parse").spendsAtMost(0.1, "Pattern.compile");
 * }</pre>
 */
public final class ProfileAssertions {
    private ProfileAssertions() {}

    /** Begins assertions on a profile. */
    public static ProfileAssert assertThat(Profile profile) {
        return new ProfileAssert(profile);
    }
}
