package dev.sonde.decode;

import dev.sonde.model.Origin;
import java.util.List;

/** A sample's thread, and the tasks that it was working for. */
public record SampleOwner(Origin origin, List<Long> tasks) {
    public boolean isIn(long task) {
        for (int i = 0; i < tasks.size(); i++) {
            if (tasks.get(i) == task) {
                return true;
            }
        }
        return false;
    }
}
