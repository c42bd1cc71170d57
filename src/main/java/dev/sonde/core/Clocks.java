package dev.sonde.core;

/**
 * Which kinds of clock the threads have been given.
 *
 * @param perfError the errno with which perf was last refused, or 0
 */
public record Clocks(boolean perf, boolean perfWithoutKernel, boolean timers, int perfError) {}
