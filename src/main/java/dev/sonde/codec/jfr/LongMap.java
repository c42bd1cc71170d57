package dev.sonde.codec.jfr;

import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** A map from the keys of constants, which are looked up several times for each frame and so must not be boxed. */
final class LongMap<V> {
    /** Random, so that no file can be made whose keys all collide. */
    private static final long SALT = ThreadLocalRandom.current().nextLong();

    private long[] keys = new long[2];
    private @Nullable Object[] values = new Object[2];
    private int size;

    int size() {
        return size;
    }

    @SuppressWarnings("unchecked") // only put fills it
    @Nullable
    V get(long key) {
        return (V) values[slot(key)];
    }

    void put(long key, V value) {
        int slot = slot(key);
        size += values[slot] == null ? 1 : 0;
        keys[slot] = key;
        values[slot] = value;
        if (size > keys.length / 2) {
            grow();
        }
    }

    private int slot(long key) {
        long mixed = (key ^ SALT) * 0x9E3779B97F4A7C15L;
        int mask = keys.length - 1;
        int slot = (int) (((mixed ^ (mixed >>> 32)) * 0xD6E8FEB86659FD93L) >>> 32) & mask;
        while (values[slot] != null && keys[slot] != key) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        long[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        keys = new long[oldKeys.length * 2];
        values = new Object[keys.length];
        for (int i = 0; i < oldKeys.length; i++) {
            if (oldValues[i] != null) {
                int slot = slot(oldKeys[i]);
                keys[slot] = oldKeys[i];
                values[slot] = oldValues[i];
            }
        }
    }
}
