/** What is particular to OpenJ9: where it keeps things, and which of its versions and options are safe. */
@NullMarked
package dev.sonde.vm.openj9;

import org.jspecify.annotations.NullMarked;
