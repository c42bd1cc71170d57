/** Turns a record in the ring buffer into a stack with names. */
@NullMarked
package dev.sonde.decode;

import org.jspecify.annotations.NullMarked;
