package dev.sonde.store;

import dev.sonde.model.Origin;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the memory that thread names and labels take in a store. Each distinct one is paid for once, so when the
 * budget is spent, only new ones, such as request ids, are dropped.
 */
final class TextBudget {
    private static final int OBJECT_BYTES = 48;

    private final Map<Object, Object> paid = new HashMap<>();
    private long left;

    TextBudget(long bytes) {
        left = bytes;
    }

    /** The origin, or as much of it as can be afforded, made of the copies that have been paid for. */
    @SuppressWarnings("ReferenceEquality") // an equal copy takes memory of its own
    Origin admit(Origin origin, String otherName) {
        String name = paidCopy(origin.threadName());
        if (name == null) {
            name = pay(origin.threadName(), bytes(origin.threadName())) ? origin.threadName() : otherName;
        }
        Map<String, String> labels = origin.labels().isEmpty() ? origin.labels() : paidCopy(origin.labels());
        if (labels == null) {
            labels = pay(origin.labels(), bytes(origin.labels())) ? origin.labels() : Map.of();
        }
        return name == origin.threadName() && labels == origin.labels()
                ? origin
                : new Origin(origin.threadId(), name, origin.state(), labels, origin.spans(), origin.holder());
    }

    @SuppressWarnings("unchecked") // it is equal to a T
    private <T> @Nullable T paidCopy(T text) {
        return (T) paid.get(text);
    }

    private boolean pay(Object text, long bytes) {
        if (bytes + OBJECT_BYTES > left) {
            return false;
        }
        left -= bytes + OBJECT_BYTES;
        paid.put(text, text);
        return true;
    }

    private static long bytes(String text) {
        return OBJECT_BYTES + 2L * text.length();
    }

    private static long bytes(Map<String, String> labels) {
        long sum = OBJECT_BYTES;
        for (Map.Entry<String, String> label : labels.entrySet()) {
            sum += bytes(label.getKey()) + bytes(label.getValue());
        }
        return sum;
    }
}
