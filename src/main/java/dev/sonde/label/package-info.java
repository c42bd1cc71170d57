/** The labels and tasks that each thread carries. The core reads these objects from the heap, by their fields. */
@NullMarked
package dev.sonde.label;

import org.jspecify.annotations.NullMarked;
