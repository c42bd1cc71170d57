/** HotSpot: its layout, and the checks of what the walker reads there. */
@NullMarked
package dev.sonde.vm.hotspot;

import org.jspecify.annotations.NullMarked;
