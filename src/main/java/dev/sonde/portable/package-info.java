/** Sampling through the JDK's public APIs alone, for wherever the native core cannot serve. */
@NullMarked
package dev.sonde.portable;

import org.jspecify.annotations.NullMarked;
