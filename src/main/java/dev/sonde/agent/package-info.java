/** The Java agent, which records from the JVM's start to its end. */
@NullMarked
package dev.sonde.agent;

import org.jspecify.annotations.NullMarked;
