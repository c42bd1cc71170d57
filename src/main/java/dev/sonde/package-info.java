/** The public API: start at {@link dev.sonde.Sonde}. */
@NullMarked
package dev.sonde;

import org.jspecify.annotations.NullMarked;
