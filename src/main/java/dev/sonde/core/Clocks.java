package dev.sonde.core;

/**
 * Which kinds of clock the threads have been given.
 *
 * @param triggers whether running threads have been asked for their stacks
 * @param perfError the errno with which perf was last refused, or 0
 */
public record Clocks(boolean perf, boolean perfWithoutKernel, boolean timers, boolean triggers, int perfError) {}
