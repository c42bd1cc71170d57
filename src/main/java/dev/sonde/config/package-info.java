/** What was asked for: the settings' grammar and units. */
@NullMarked
package dev.sonde.config;

import org.jspecify.annotations.NullMarked;
