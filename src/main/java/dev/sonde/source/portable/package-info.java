/** The ways of getting samples from the JDK's public API alone. */
@NullMarked
package dev.sonde.source.portable;

import org.jspecify.annotations.NullMarked;
