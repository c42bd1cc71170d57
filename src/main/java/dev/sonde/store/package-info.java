/** Collects one recording's samples in bounded memory. */
@NullMarked
package dev.sonde.store;

import org.jspecify.annotations.NullMarked;
