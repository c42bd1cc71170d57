package dev.sonde.label;

import java.util.ArrayList;
import java.util.List;

/** Says which tasks a thread is working for. */
public final class Tasks {
    private Tasks() {}

    /** The ids of the calling thread's. */
    public static List<Long> current() {
        List<Long> tasks = new ArrayList<>();
        for (LabelNode link : LabelNode.visible(Labels.holder().innermost())) {
            if (link.task() != 0) {
                tasks.add(link.task());
            }
        }
        return tasks;
    }
}
