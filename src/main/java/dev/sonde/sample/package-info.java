/**
 * The values that a profile is made of. Only Sonde implements these interfaces. A later release may add methods to
 * them and constants to the enums, so give a {@code switch} a {@code default}.
 */
@NullMarked
package dev.sonde.sample;

import org.jspecify.annotations.NullMarked;
