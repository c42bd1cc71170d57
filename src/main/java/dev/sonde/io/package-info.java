/** Files and streams, as every format needs them. */
@NullMarked
package dev.sonde.io;

import org.jspecify.annotations.NullMarked;
