/** Profiles every test of a run when {@code sonde.tests} asks for it. */
@NullMarked
package dev.sonde.suite;

import org.jspecify.annotations.NullMarked;
