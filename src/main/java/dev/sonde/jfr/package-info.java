/** Flight Recorder's files. */
@NullMarked
package dev.sonde.jfr;

import org.jspecify.annotations.NullMarked;
