/** Profiles JMH's benchmarks. JMH is not in the jar, and nothing else needs it. */
@NullMarked
package dev.sonde.jmh;

import org.jspecify.annotations.NullMarked;
