/** The native library and its ring. No other package touches the generated bindings. */
@NullMarked
package dev.sonde.core;

import org.jspecify.annotations.NullMarked;
