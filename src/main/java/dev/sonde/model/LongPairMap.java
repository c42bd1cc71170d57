package dev.sonde.model;

import org.jspecify.annotations.Nullable;

/** A map from two longs, which boxes nothing. */
public final class LongPairMap<V> {
    private long[] keys = new long[2 * 256];
    private @Nullable Object[] values = new Object[256];
    private int size;

    public int size() {
        return size;
    }

    @SuppressWarnings("unchecked") // only put stores values
    @Nullable
    public V get(long first, long second) {
        return (V) values[slot(keys, values, first, second)];
    }

    public void put(long first, long second, V value) {
        if (size >= values.length / 8 * 5) {
            grow();
        }
        size += place(keys, values, first, second, value) ? 1 : 0;
    }

    private void grow() {
        long[] moreKeys = new long[keys.length * 2];
        @Nullable Object[] moreValues = new Object[values.length * 2];
        for (int i = 0; i < values.length; i++) {
            Object value = values[i];
            if (value != null) {
                place(moreKeys, moreValues, keys[2 * i], keys[2 * i + 1], value);
            }
        }
        keys = moreKeys;
        values = moreValues;
    }

    private static boolean place(long[] keys, @Nullable Object[] values, long first, long second, Object value) {
        int slot = slot(keys, values, first, second);
        boolean added = values[slot] == null;
        keys[2 * slot] = first;
        keys[2 * slot + 1] = second;
        values[slot] = value;
        return added;
    }

    private static int slot(long[] keys, @Nullable Object[] values, long first, long second) {
        int mask = values.length - 1;
        long hash = (first * 0x9E3779B97F4A7C15L + (second ^ (second >>> 32))) * 0xD6E8FEB86659FD93L;
        int slot = (int) (hash >>> 40) & mask;
        while (values[slot] != null && (keys[2 * slot] != first || keys[2 * slot + 1] != second)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }
}
