/** Flight Recorder's files. It is written by hand, since the JDK cannot write given events, and reads only with a further module. */
@NullMarked
package dev.sonde.codec.jfr;

import org.jspecify.annotations.NullMarked;
