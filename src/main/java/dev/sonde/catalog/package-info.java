/** Finds out which methods a program has, from its class files and without loading its classes. */
@NullMarked
package dev.sonde.catalog;

import org.jspecify.annotations.NullMarked;
