package dev.sonde.calibration;

import java.util.Locale;

/** What a generated thread can do. {@link Worker} has a method of each name. */
enum Phase {
    COMPUTE,
    SLEEP,
    MONITOR,
    LOCK,
    SMALL,
    LARGE,
    FAULT,
    COLLECT,
    BLOCKS,
    BUFFERS;

    String frame() {
        return Worker.class.getName() + '.' + name().toLowerCase(Locale.ROOT);
    }
}
