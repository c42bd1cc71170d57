// Whose sample it is: the Java thread's id, name and labels, copied from the heap.
#include "jvm/identity.h"

#include <sys/prctl.h>

enum { LONGEST_TEXT = 256, MAX_THREAD_LOCALS = 256, MAX_LINKS = 128, ROOM_FOR_TASKS = 256 };
enum { HOLDER_MARK, HOLDER_INNERMOST, HOLDER_SIZE = 6 }; // as in Holder.java

// Appends a sonde_text, zeroed to a multiple of 8 bytes, and returns where it ends.
static uint8_t *append_text(uint8_t *out, uintptr_t string) {
    uintptr_t bytes = heap_field(string, vm.string_value);
    uint32_t size = bytes == 0 ? 0 : peek32(bytes + vm.array_length);
    sonde_text text = {(int32_t)(size < LONGEST_TEXT ? size : LONGEST_TEXT), peek8(string + vm.string_coder) != 0};
    size_t padded = ((size_t)text.size + 7) & ~(size_t)7;
    memcpy(out, &text, sizeof text);
    memset(out + sizeof text, 0, padded);
    peek_bytes(out + sizeof text, bytes + vm.bytes_start, text.size);
    return out + sizeof text + padded;
}

// The value of an AtomicLong, or 0 for null.
static int64_t number_in(uintptr_t box) {
    return box == 0 ? 0 : (int64_t)peek(box + vm.holder_mark);
}

// A thread's labels hang from one of its inheritable thread-locals, which a number tells from the program's.
static uintptr_t innermost_link(uintptr_t object) {
    uintptr_t table = heap_field(heap_field(object, vm.java_thread_locals), vm.locals_table);
    uint32_t length = table == 0 ? 0 : peek32(table + vm.array_length);
    for (uint32_t i = 0; i < length && i < MAX_THREAD_LOCALS; i++) {
        uintptr_t holder = heap_field(heap_element(table, i), vm.local_value);
        if (holder == 0 || peek32(holder + vm.array_length) != HOLDER_SIZE) {
            continue;
        }
        if (number_in(heap_element(holder, HOLDER_MARK)) == vm.mark) {
            return heap_field(heap_element(holder, HOLDER_INNERMOST), vm.holder_innermost);
        }
    }
    return 0;
}

// Link.isInForce, in Java, gives the same rule.
static bool is_in_force(uintptr_t link, bool is_virtual) {
    return (is_virtual && heap_element(link, vm.link_inherited) != 0) ||
           peek8(heap_element(link, vm.link_block) + vm.block_closed) == 0;
}

static uint8_t *append_labels(uint8_t *out, const uint8_t *end, uintptr_t object, bool is_virtual) {
    enum { LONGEST_LABEL = 8 + 2 * (sizeof(sonde_text) + LONGEST_TEXT) };
    uintptr_t link = innermost_link(object);
    for (int i = 0; link != 0 && i < MAX_LINKS && out + 8 <= end; i++, link = heap_element(link, vm.link_outer)) {
        int64_t task = number_in(heap_element(link, vm.link_task));
        if (!is_in_force(link, is_virtual) || (task == 0 && out + LONGEST_LABEL + ROOM_FOR_TASKS > end)) {
            continue;
        }
        memcpy(out, &task, sizeof task);
        out += sizeof task;
        if (task == 0) {
            out = append_text(append_text(out, heap_element(link, vm.link_key)), heap_element(link, vm.link_value));
        }
    }
    return out;
}

bool identify(workspace *space, uintptr_t object, uint64_t epoch, sonde_sample *sample) {
    if (epoch == 0 || object == 0) {
        return false;
    }
    int64_t id = (int64_t)peek(object + vm.java_thread_id);
    uint8_t *out = append_text(space->identity, heap_field(object, vm.java_thread_name));
    out = append_labels(out, space->identity + sizeof space->identity, object, (sample->flags & SONDE_VIRTUAL) != 0);
    if (heap_epoch() != epoch || id <= 0) {
        return false;
    }
    sample->thread_id = id;
    sample->identity_size = (int32_t)(out - space->identity);
    return true;
}

void identify_caller(workspace *space, uintptr_t object, uint64_t epoch, int64_t last_ids[2], sonde_sample *sample) {
    int64_t *last_id = &last_ids[(sample->flags & SONDE_VIRTUAL) != 0];
    if (identify(space, object, epoch, sample)) {
        *last_id = sample->thread_id;
        return;
    }
    struct {
        sonde_text header;
        char bytes[16];
    } name = {{0, 0}, {0}};
    name.header.size = prctl(PR_GET_NAME, name.bytes) == 0 ? (int32_t)strlen(name.bytes) : 0;
    memcpy(space->identity, &name, sizeof name);
    sample->identity_size = (int32_t)sizeof name.header + ((name.header.size + 7) & ~7);
    sample->thread_id = *last_id;
    sample->flags |= SONDE_SYSTEM_NAME;
}
