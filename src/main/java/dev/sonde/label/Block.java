package dev.sonde.label;

/** The stretch of code for which some links are in force, on whichever threads they have reached. */
final class Block {
    volatile boolean closed;
}
