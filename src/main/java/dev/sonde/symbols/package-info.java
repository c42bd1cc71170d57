/** Names native code, from ELF objects and the kernel's symbol list. */
@NullMarked
package dev.sonde.symbols;

import org.jspecify.annotations.NullMarked;
