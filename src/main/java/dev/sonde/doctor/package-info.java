/** Finds what works here by trying it. Unlike those of Sonde's other packages, its allocations count in a profile. */
@NullMarked
package dev.sonde.doctor;

import org.jspecify.annotations.NullMarked;
