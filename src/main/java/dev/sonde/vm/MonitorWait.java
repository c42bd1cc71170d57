package dev.sonde.vm;

/**
 * The monitor that a thread waits for.
 *
 * @param type the class of its object
 * @param ownerId 0 if that is not known
 */
public record MonitorWait(String type, long ownerId) {}
