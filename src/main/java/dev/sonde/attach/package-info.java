/** Finds a running JVM, checks that it is safe to enter, and talks to Sonde inside it. */
@NullMarked
package dev.sonde.attach;

import org.jspecify.annotations.NullMarked;
