// Follows references on the Java heap without the collector's help, and without changing anything.
#include "jvm/heap.h"

enum { Z_GRANULE_SHIFT = 21, Z_INDEX_SHIFT = 46, MAX_PROBES = 1024, FORWARDED = 3 };

uint64_t heap_epoch(void) {
    if (!can(SONDE_CAN_THREAD_NAMES)) {
        return 0;
    }
    // A sequence lock's reader. The collector raises the flag, and then the count, before it moves anything; it passes
    // the full barriers of its workers' semaphores and of the safepoint's end on either side of the moving.
    READ_BARRIER();
    uint64_t collections = *(const volatile uint32_t *)vm.collections_at;
    READ_BARRIER();
    bool is_collecting = *(const volatile uint8_t *)vm.collecting_at != 0;
    READ_BARRIER();
    return is_collecting ? 0 : collections + 1;
}

// Thomas Wang's 32-bit integer hash, by which ZGC places its forwarding entries.
static uint32_t wang_hash(uint32_t key) {
    key = key * 32767 - 1;
    key = (key ^ (key >> 12)) * 5;
    key = (key ^ (key >> 4)) * 2057;
    return key ^ (key >> 16);
}

static uintptr_t z_forwarding(int64_t table, uintptr_t offset) {
    return peek(table + (offset >> Z_GRANULE_SHIFT) * WORD);
}

// An object that has no entry has not moved yet.
static uintptr_t z_forward(int64_t table, uintptr_t offset) {
    uintptr_t forwarding = z_forwarding(table, offset);
    if (forwarding == 0) {
        return offset;
    }
    uintptr_t start = peek(forwarding + vm.z_forwarding_start);
    uintptr_t index = (offset - start) >> (peek(forwarding + vm.z_forwarding_shift) & 63);
    uintptr_t mask = peek(forwarding + vm.z_forwarding_length) - 1;
    uintptr_t slot = wang_hash((uint32_t)index);
    for (int probes = 0; probes < MAX_PROBES; probes++, slot++) {
        uintptr_t entry = peek(forwarding + vm.z_forwarding_size + (slot & mask) * WORD);
        if ((entry & 1) == 0) {
            break;
        }
        if (entry >> Z_INDEX_SHIFT == index) {
            return (entry & (((uintptr_t)1 << Z_INDEX_SHIFT) - 1)) >> 1;
        }
    }
    return offset;
}

static uintptr_t z_object(uintptr_t pointer) {
    if (pointer >> 16 == 0 || z_remap_count(pointer) == 4) {
        return 0;
    }
    uintptr_t address = z_uncolour(pointer);
    // The colour's low bit flips with each young relocation, its high bit with each old one.
    int missed = z_remap_count(pointer) ^ z_remap_count(peek(vm.z_good_mask_at));
    if (missed == 0) {
        return address;
    }
    uintptr_t offset = address & vm.z_offset_mask;
    bool young = missed == 1 || (missed == 3 && (pointer & Z_REMEMBERED) != Z_REMEMBERED &&
                                 z_forwarding(vm.z_young_table_at, offset) != 0);
    return address - offset + z_forward(young ? vm.z_young_table_at : vm.z_old_table_at, offset);
}

static uintptr_t z_single_object(uintptr_t pointer) {
    uintptr_t offset = pointer & vm.z_offset_mask;
    bool stale = (pointer & peek(vm.z_bad_mask_at)) != 0;
    return (stale ? z_forward(vm.z_old_table_at, offset) : offset) | peek(vm.z_good_mask_at);
}

static uintptr_t current_place(uintptr_t pointer) {
    if (pointer == 0) {
        return 0;
    }
    switch (vm.collector) {
    case SONDE_Z:
        return z_object(pointer);
    case SONDE_Z_SINGLE:
        return z_single_object(pointer);
    case SONDE_SHENANDOAH: {
        uintptr_t mark = peek(pointer);
        return (mark & FORWARDED) == FORWARDED && mark > FORWARDED ? mark - FORWARDED : pointer;
    }
    default:
        return pointer;
    }
}

uintptr_t heap_field(uintptr_t object, int64_t offset) {
    if (object == 0) {
        return 0;
    }
    if (!vm.narrow) {
        return current_place(peek(object + offset));
    }
    uintptr_t narrow = peek32(object + offset);
    return narrow == 0 ? 0 : current_place(vm.narrow_base_at + (narrow << vm.narrow_shift));
}

uintptr_t heap_handle(uintptr_t handle) {
    return current_place(peek(peek(handle)));
}

uintptr_t heap_element(uintptr_t array, uint32_t index) {
    return heap_field(array, vm.objects_start + (int64_t)index * (vm.narrow ? 4 : 8));
}
