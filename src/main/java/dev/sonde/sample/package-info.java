/** The values that a profile is made of. Sonde implements these interfaces, and may add to them. */
@NullMarked
package dev.sonde.sample;

import org.jspecify.annotations.NullMarked;
