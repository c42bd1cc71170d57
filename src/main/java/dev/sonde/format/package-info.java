/** Writes and reads profiles, one file for each format. */
@NullMarked
package dev.sonde.format;

import org.jspecify.annotations.NullMarked;
