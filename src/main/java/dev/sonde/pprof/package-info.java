/** The pprof format. */
@NullMarked
package dev.sonde.pprof;

import org.jspecify.annotations.NullMarked;
