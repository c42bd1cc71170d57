/**
 * All that attaching puts on a program's class path. It uses nothing else of Sonde's, and goes there under a package
 * name of its own for each build, so it can hide no class of the program's and meets no other version of itself.
 */
@NullMarked
package dev.sonde.dynamic;

import org.jspecify.annotations.NullMarked;
