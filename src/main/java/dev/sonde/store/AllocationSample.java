package dev.sonde.store;

/**
 * What the engine has made of an allocation sample.
 *
 * @param time by {@link System#nanoTime()}
 * @param interval in bytes, for which the VM drew the distance to this sample
 */
public record AllocationSample(long time, long weight, long interval, WeakHandle object) {}
