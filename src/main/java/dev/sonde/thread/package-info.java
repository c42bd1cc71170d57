/** Sonde's own threads, and how it finds the program's. */
@NullMarked
package dev.sonde.thread;

import org.jspecify.annotations.NullMarked;
