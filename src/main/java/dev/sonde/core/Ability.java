package dev.sonde.core;

import dev.sonde.bindings.sonde_h;
import org.jspecify.annotations.Nullable;

/** One thing that Sonde's walker can read of a VM. Each must pass a check of its own, and is withdrawn by itself. */
public enum Ability {
    JAVA_FRAMES(sonde_h.SONDE_CAN_JAVA_FRAMES(), null, "Java frames", "Sonde's own walker is not used"),
    COMPILED_FRAMES(
            sonde_h.SONDE_CAN_COMPILED_FRAMES(), JAVA_FRAMES, "compiled frames", "Sonde's own walker is not used"),
    INLINING(
            sonde_h.SONDE_CAN_INLINING(),
            COMPILED_FRAMES,
            "inlining",
            "cpu is sampled by AsyncGetCallTrace, and other metrics lack inlined methods"),
    LINES(sonde_h.SONDE_CAN_LINES(), COMPILED_FRAMES, "line numbers", "Frames have no lines"),
    NATIVE_FRAMES(sonde_h.SONDE_CAN_NATIVE_FRAMES(), COMPILED_FRAMES, "native frames", "Stacks have only Java frames"),
    UPCALLS(sonde_h.SONDE_CAN_UPCALLS(), COMPILED_FRAMES, "upcalls", "A stack ends where native code called Java"),
    THREAD_NAMES(
            sonde_h.SONDE_CAN_THREAD_NAMES(),
            COMPILED_FRAMES,
            "thread names",
            "Samples have the system's thread names and no labels, and a task is its calling thread"),
    THREAD_STATES(
            sonde_h.SONDE_CAN_THREAD_STATES(),
            THREAD_NAMES,
            "thread states",
            "wall and lock are sampled by the portable sampler"),
    MONITORS(sonde_h.SONDE_CAN_MONITORS(), THREAD_STATES, "monitors", "lock is sampled by the portable sampler"),
    LOCK_OWNERS(sonde_h.SONDE_CAN_LOCK_OWNERS(), MONITORS, "lock owners", "All holders show as [owner unknown]"),
    CLASS_NAMES(sonde_h.SONDE_CAN_CLASS_NAMES(), MONITORS, "class names", "Locks show as [unknown class]"),
    ALLOCATION_COUNTS(
            sonde_h.SONDE_CAN_ALLOCATION_COUNTS(),
            COMPILED_FRAMES,
            "byte counts",
            "Totals of bytes are not checked against the VM's own"),
    VIRTUAL_THREADS(
            sonde_h.SONDE_CAN_VIRTUAL_THREADS(),
            THREAD_NAMES,
            "virtual threads",
            "Their samples count as their carriers', and their waiting is not seen"),
    FROZEN_FRAMES(
            sonde_h.SONDE_CAN_FROZEN_FRAMES(),
            VIRTUAL_THREADS,
            "frozen frames",
            "Virtual threads' stacks lack the frames that lie on the heap");

    private final int bit;
    private final @Nullable Ability prerequisite;
    private final String text;
    private final String consequence;

    Ability(int bit, @Nullable Ability prerequisite, String text, String consequence) {
        this.bit = bit;
        this.prerequisite = prerequisite;
        this.text = text;
        this.consequence = consequence;
    }

    /** Its {@code sonde_ability}. */
    public int bit() {
        return bit;
    }

    public @Nullable Ability prerequisite() {
        return prerequisite;
    }

    /** What follows from its loss, as a sentence without its full stop. */
    public String consequence() {
        return consequence;
    }

    @Override
    public String toString() {
        return text;
    }
}
