package dev.sonde.vm.hotspot;

import dev.sonde.core.Core.Collector;
import dev.sonde.vm.UnknownVmException;
import java.util.Map;

/** Finds what the core needs to follow a reference while a concurrent collector moves its object. */
final class GcLayout {
    private static final int Z_GRANULE_SHIFT = 21;
    private static final String[] Z_FIELDS = {
        "z_good_mask_at",
        "z_bad_mask_at",
        "z_offset_mask",
        "z_young_table_at",
        "z_old_table_at",
        "z_forwarding_start",
        "z_forwarding_shift",
        "z_forwarding_length",
        "z_forwarding_size"
    };

    private GcLayout() {}

    static void describe(VmStructs structs, Map<String, Long> layout) throws UnknownVmException {
        Collector collector = collector(structs);
        layout.put("collector", collector.code());
        for (String field : Z_FIELDS) {
            layout.put(field, -1L);
        }
        if (collector == Collector.Z) {
            describeZ(structs, layout, "Z", "_ZPointerLoadGoodMask", "_ZPointerLoadBadMask");
            findGenerations(structs, layout);
        } else if (collector == Collector.Z_SINGLE) {
            describeZ(structs, layout, "X", "_XAddressGoodMask", "_XAddressWeakBadMask");
            long table = heap(structs, "X") + structs.get("XHeap::_forwarding_table");
            layout.put("z_old_table_at", VmMemory.word(table + structs.get("XGranuleMapForForwarding::_map")));
        }
    }

    private static Collector collector(VmStructs structs) {
        if (structs.isOn("UseZGC")) {
            return structs.has("XHeap") && !structs.isOn("ZGenerational") ? Collector.Z_SINGLE : Collector.Z;
        }
        return structs.isOn("UseShenandoahGC") ? Collector.SHENANDOAH : Collector.PAUSING;
    }

    /** The names of the collector with one generation begin with X, and are otherwise those of the one with two. */
    private static void describeZ(VmStructs structs, Map<String, Long> layout, String z, String good, String bad)
            throws UnknownVmException {
        String type = z + "GlobalsForVMStructs::";
        long globals = VmMemory.word(structs.get(type + "_instance_p"));
        layout.put("z_good_mask_at", VmMemory.word(globals + structs.get(type + good)));
        layout.put("z_bad_mask_at", VmMemory.word(globals + structs.get(type + bad)));
        long offsetMask = VmMemory.word(globals + structs.get(type + "_" + z + "AddressOffsetMask"));
        layout.put("z_offset_mask", VmMemory.word(offsetMask));
        layout.put("z_forwarding_start", structs.get(z + "Forwarding::_virtual"));
        layout.put("z_forwarding_shift", structs.get(z + "Forwarding::_object_alignment_shift"));
        layout.put("z_forwarding_length", structs.get(z + "Forwarding::_entries"));
        layout.put("z_forwarding_size", structs.get(z + "Forwarding"));
    }

    private static long heap(VmStructs structs, String z) throws UnknownVmException {
        return VmMemory.word(structs.get("Universe::_collectedHeap")) + structs.get(z + "CollectedHeap::_heap");
    }

    /**
     * The generations are not described. Each lies inside the heap's object, and begins with its id, the addresses
     * of the page allocator and of the page table, and a forwarding table with at most a slot for each granule.
     */
    private static void findGenerations(VmStructs structs, Map<String, Long> layout) throws UnknownVmException {
        long heap = heap(structs, "Z");
        long allocator = heap + structs.get("ZHeap::_page_allocator");
        long pageTable = heap + structs.get("ZHeap::_page_table");
        long end = heap + structs.get("ZHeap");
        long granules = (layout.getOrDefault("z_offset_mask", 0L) + 1) >> Z_GRANULE_SHIFT;
        int found = 0;
        for (long at = heap; at + 40 <= end; at += Long.BYTES) {
            if (VmMemory.word(at + 8) == allocator
                    && VmMemory.word(at + 16) == pageTable
                    && VmMemory.word(at + 24) > 0
                    && VmMemory.word(at + 24) <= granules) {
                boolean young = (byte) VmMemory.word(at) == 0;
                layout.put(young ? "z_young_table_at" : "z_old_table_at", VmMemory.word(at + 32));
                found |= young ? 1 : 2;
            }
        }
        if (found != 3) {
            throw new UnknownVmException("its ZGC keeps its forwarding tables elsewhere");
        }
    }
}
