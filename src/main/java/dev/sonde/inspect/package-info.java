/** One thread's frames and variables, as text that holds none of the program's objects. */
@NullMarked
package dev.sonde.inspect;

import org.jspecify.annotations.NullMarked;
