package dev.sonde.codec.jfr;

import dev.sonde.model.Event;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Matches async-profiler's calls of malloc with those of free. A file does not hold them in the order of time. */
final class NativeBlocks {
    /** The last that happened at one address. */
    private static final class Block {
        @Nullable
        Event taken;

        long freedAt = Long.MIN_VALUE;
    }

    private final LongMap<Block> byAddress = new LongMap<>();
    private final List<Block> blocks = new ArrayList<>();
    private boolean hasFrees;

    void taken(long address, Event event) {
        Block block = at(address);
        if (block.taken == null || block.taken.epochNanos() <= event.epochNanos()) {
            block.taken = event;
        }
    }

    /** Returns whether the address is new. */
    boolean freed(long address, long epochNanos) {
        int before = blocks.size();
        Block block = at(address);
        block.freedAt = Math.max(block.freedAt, epochNanos);
        hasFrees = true;
        return blocks.size() > before;
    }

    private Block at(long address) {
        Block block = byAddress.get(address);
        if (block == null) {
            block = new Block();
            byAddress.put(address, block);
            blocks.add(block);
        }
        return block;
    }

    /** Those that were not freed; none if calls of free were not recorded. */
    List<Event> live() {
        List<Event> live = new ArrayList<>();
        for (Block block : blocks) {
            if (hasFrees && block.taken != null && block.taken.epochNanos() > block.freedAt) {
                live.add(block.taken);
            }
        }
        return live;
    }
}
