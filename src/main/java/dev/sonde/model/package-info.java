/** Immutable profiles, and the questions that they answer. */
@NullMarked
package dev.sonde.model;

import org.jspecify.annotations.NullMarked;
