/** The profile that a flame graph page carries. */
@NullMarked
package dev.sonde.codec.html;

import org.jspecify.annotations.NullMarked;
