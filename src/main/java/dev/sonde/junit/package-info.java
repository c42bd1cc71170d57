/** Profiles of JUnit tests. Start at {@link dev.sonde.junit.Profiled}. */
@NullMarked
package dev.sonde.junit;

import org.jspecify.annotations.NullMarked;
