package dev.sonde.core;

import dev.sonde.bindings.sonde_h;

/** How a walk ended: by Sonde's own codes, or by {@code AsyncGetCallTrace}'s, which run from 0 down. */
public enum WalkResult {
    WHOLE(sonde_h.SONDE_WHOLE(), "whole"),
    TRUNCATED(sonde_h.SONDE_TRUNCATED(), "truncated"),
    BAD_INTERPRETED(sonde_h.SONDE_BAD_INTERPRETED(), "unwalkable interpreted frame"),
    BAD_COMPILED(sonde_h.SONDE_BAD_COMPILED(), "unwalkable compiled frame"),
    BAD_STUB(sonde_h.SONDE_BAD_STUB(), "unwalkable stub"),
    BAD_NATIVE(sonde_h.SONDE_BAD_NATIVE(), "unwalkable native frame"),
    BAD_ENTRY(sonde_h.SONDE_BAD_ENTRY(), "broken chain of frames"),
    UNSAFE(sonde_h.SONDE_UNSAFE(), "inside a fault handler"),
    BAD_FROZEN(sonde_h.SONDE_BAD_FROZEN(), "unwalkable frozen frames"),
    HEAP_MOVING(sonde_h.SONDE_HEAP_MOVING(), "frozen frames on the move"),
    SWITCHING(sonde_h.SONDE_SWITCHING(), "freezing or thawing"),
    UNSTARTED(sonde_h.SONDE_UNSTARTED(), "not yet run"),
    RUNNING(sonde_h.SONDE_RUNNING(), "running"),
    CUT_SHORT(sonde_h.SONDE_CUT_SHORT(), "cut short"),
    NO_JAVA_FRAME(0, "no Java frame"),
    NO_CLASS_LOAD(-1, "class load events off"),
    GC_ACTIVE(-2, "collection in progress"),
    UNKNOWN_NOT_JAVA(-3, "unknown frame outside Java"),
    NOT_WALKABLE_NOT_JAVA(-4, "unwalkable outside Java"),
    UNKNOWN_JAVA(-5, "unknown frame in Java"),
    NOT_WALKABLE_JAVA(-6, "unwalkable in Java"),
    UNKNOWN_STATE(-7, "unknown thread state"),
    THREAD_EXIT(-8, "thread exiting"),
    DEOPTIMIZING(-9, "deoptimizing"),
    AT_SAFEPOINT(-10, "at a safepoint"),
    UNKNOWN_CODE(Integer.MIN_VALUE, "unknown failure");

    private static final WalkResult[] ALL = values();

    private final int code;
    private final String text;

    WalkResult(int code, String text) {
        this.code = code;
        this.text = text;
    }

    static WalkResult of(int code) {
        for (WalkResult outcome : ALL) {
            if (outcome.code == code) {
                return outcome;
            }
        }
        return UNKNOWN_CODE;
    }

    /** The name of the frame that stands for this ending. */
    public String text() {
        return text;
    }
}
