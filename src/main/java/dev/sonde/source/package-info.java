/** The ways of getting samples through the native core. */
@NullMarked
package dev.sonde.source;

import org.jspecify.annotations.NullMarked;
