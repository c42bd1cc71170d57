package dev.sonde.catalog;

import dev.sonde.core.WalkResult;
import dev.sonde.model.Frame;
import java.util.List;
import java.util.stream.Stream;

/** The frames in brackets, which stand for a state, a failure or a cut. */
public final class SyntheticFrames {
    private static final List<String> NAMES = List.of(
            "GC pause",
            "safepoint",
            "waiting for CPU",
            "pinned",
            "owner unknown",
            "delays safepoint",
            "virtual thread",
            "hidden",
            "jshell",
            "not sampled",
            "too many stacks",
            "no stack trace",
            "unknown",
            "unknown class",
            "unknown method",
            "unknown native code",
            "unknown native frames",
            "unloaded",
            "unnamed",
            "kernel",
            "vdso");

    private SyntheticFrames() {}

    public static Stream<Frame> all() {
        Stream<String> failures = Stream.of(WalkResult.values())
                .filter(result -> result != WalkResult.WHOLE)
                .map(WalkResult::text);
        return Stream.concat(NAMES.stream(), failures).map(Frame::marker);
    }
}
