package dev.sonde.engine;

/**
 * What the engine has made of an allocation sample.
 *
 * @param time by {@link System#nanoTime()}
 * @param pace the interval in bytes at which it was taken
 */
record Allocation(long time, long weight, long pace, Tracked object) {}
