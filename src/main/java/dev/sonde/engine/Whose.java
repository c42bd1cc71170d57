package dev.sonde.engine;

import dev.sonde.store.Origin;
import java.util.List;

/** A sample's thread, and the tasks that it was working for. */
record Whose(Origin origin, List<Long> tasks) {
    boolean isIn(long task) {
        for (int i = 0; i < tasks.size(); i++) {
            if (tasks.get(i) == task) {
                return true;
            }
        }
        return false;
    }
}
