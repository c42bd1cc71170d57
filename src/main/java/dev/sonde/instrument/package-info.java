/** Makes spans of a program that has none of Sonde's, by changing its bytecode. Only {@code spans=} loads any of it. */
@NullMarked
package dev.sonde.instrument;

import org.jspecify.annotations.NullMarked;
