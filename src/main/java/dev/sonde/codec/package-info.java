/** Saves and reads profiles. Each format has a package below this one. */
@NullMarked
package dev.sonde.codec;

import org.jspecify.annotations.NullMarked;
