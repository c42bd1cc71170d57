/** The agent and the command. Only the command loads picocli. */
@NullMarked
package dev.sonde.command;

import org.jspecify.annotations.NullMarked;
