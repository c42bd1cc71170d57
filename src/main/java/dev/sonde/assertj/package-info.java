/** AssertJ assertions on profiles. Start at {@link dev.sonde.assertj.ProfileAssertions}, and bring your own AssertJ. */
@NullMarked
package dev.sonde.assertj;

import org.jspecify.annotations.NullMarked;
