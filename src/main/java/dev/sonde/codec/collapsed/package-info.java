/** Collapsed stacks. */
@NullMarked
package dev.sonde.codec.collapsed;

import org.jspecify.annotations.NullMarked;
