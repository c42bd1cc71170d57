package dev.sonde.vm.hotspot;

import dev.sonde.core.Core;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Names the intrinsics, which the VM packs by the hundred into a few blobs, from the list that it keeps of them. */
public final class StubNames {
    /** The list is not exported. The core's search for it is quicker than a scan of the VM's symbols. */
    public static final String LIST_SYMBOL = "_ZN12StubCodeDesc5_listE";

    // A StubCodeDesc: the next one, its group, its name, and where its code begins and ends.
    private static final int NAME = 16;
    private static final int BEGIN = 24;
    private static final int END = 32;
    private static final int MAX_STUBS = 10_000;
    private static final int MAX_NAME = 96;

    private final long list;
    private final TreeMap<Long, Long> byBegin = new TreeMap<>();
    private long newest;

    /** @param list the address of {@link #LIST_SYMBOL}, or 0 */
    public StubNames(long list) {
        this.list = list;
    }

    public @Nullable String at(long pc) {
        long head = Core.peek(list);
        for (long stub = head; stub != newest && stub != 0 && byBegin.size() < MAX_STUBS; stub = Core.peek(stub)) {
            if (Objects.equals(byBegin.put(Core.peek(stub + BEGIN), stub), stub)) {
                break;
            }
        }
        newest = head;
        Map.Entry<Long, Long> stub = byBegin.floorEntry(pc);
        return stub == null || pc >= Core.peek(stub.getValue() + END) ? null : text(Core.peek(stub.getValue() + NAME));
    }

    private static @Nullable String text(long address) {
        StringBuilder text = new StringBuilder();
        for (long at = address; text.length() < MAX_NAME; at++) {
            char next = (char) (Core.peek(at & -Long.BYTES) >>> (at % Long.BYTES * Byte.SIZE) & 0xFF);
            if (next == 0) {
                break;
            }
            text.append(next);
        }
        return text.isEmpty() ? null : text.toString();
    }
}
