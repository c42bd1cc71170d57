/** Shares one sampler among any number of recordings. */
@NullMarked
package dev.sonde.engine;

import org.jspecify.annotations.NullMarked;
