/** Keeps samples in bounded memory, and answers questions about them. */
@NullMarked
package dev.sonde.store;

import org.jspecify.annotations.NullMarked;
