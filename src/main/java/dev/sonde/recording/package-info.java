/** The life of a recording, whatever its source. */
@NullMarked
package dev.sonde.recording;

import org.jspecify.annotations.NullMarked;
