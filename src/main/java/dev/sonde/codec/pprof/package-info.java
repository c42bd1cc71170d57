/** The pprof format. */
@NullMarked
package dev.sonde.codec.pprof;

import org.jspecify.annotations.NullMarked;
