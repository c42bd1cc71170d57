package dev.sonde.engine;

/**
 * What the engine has made of an allocation sample.
 *
 * @param time by {@link System#nanoTime()}
 * @param interval in bytes, for which the VM drew the distance to this sample
 */
record Allocation(long time, long weight, long interval, Tracked object) {}
