package dev.sonde.catalog;

import dev.sonde.core.WalkResult;
import dev.sonde.model.Frame;
import java.util.stream.Stream;

/** The frames that stand for a failure or a cut. */
final class SyntheticFrames {
    private SyntheticFrames() {}

    static Stream<Frame> all() {
        return Stream.concat(
                        Stream.of(
                                "too many stacks",
                                "unknown method",
                                "unknown native frames",
                                "pinned",
                                "virtual thread"),
                        Stream.of(WalkResult.values()).map(WalkResult::text))
                .map(Frame::marker);
    }
}
