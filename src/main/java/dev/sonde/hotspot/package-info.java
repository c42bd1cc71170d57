/** What Sonde knows about HotSpot's insides. */
@NullMarked
package dev.sonde.hotspot;

import org.jspecify.annotations.NullMarked;
