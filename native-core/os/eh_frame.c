#include "os/eh_frame.h"

// A longer entry would hold up the interrupted thread.
enum { LONGEST_ENTRY = 1 << 16, LONGEST_AUGMENTATION = 8 };

// The linker's index has a pair of distances from its own start for each function: to its code, and to its entry.
static uintptr_t search_index(uintptr_t header, uintptr_t pc) {
    enum { VERSION = 1, LONGEST_HEADER = 24, PAIR = 8 };
    cursor in = {header, header + LONGEST_HEADER};
    uint8_t version = read_byte(&in);
    uint8_t section_encoding = read_byte(&in);
    uint8_t count_encoding = read_byte(&in);
    uint8_t index_encoding = read_byte(&in);
    read_encoded(&in, section_encoding);
    uint64_t high = (uint32_t)read_encoded(&in, count_encoding);
    if (version != VERSION || index_encoding != (PE_DATAREL | PE_SDATA4) || has_failed(&in)) {
        return 0;
    }
    uint64_t low = 0;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (header + (int32_t)peek32(in.at + middle * PAIR) <= pc) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low == 0 ? 0 : header + (int32_t)peek32(in.at + low * PAIR - sizeof(int32_t));
}

// What follows an entry's length.
static cursor body_of(uintptr_t entry) {
    cursor in = {entry, entry + sizeof(uint32_t)};
    uint64_t length = read_unsigned(&in, sizeof(uint32_t));
    if (length > LONGEST_ENTRY || !is_readable((in.at + length - 1) & -(uintptr_t)WORD)) {
        fail(&in);
    } else {
        in.end += length;
    }
    return in;
}

// Each letter after the 'z' stands for some of the data that follow.
static void read_augmentation(cursor letters, cursor *data, frame_entry *entry) {
    for (uint8_t letter = read_byte(&letters); letter != 0; letter = read_byte(&letters)) {
        if (letter == 'R') {
            entry->encoding = read_byte(data);
        } else if (letter == 'P') {
            read_encoded(data, read_byte(data));
        } else if (letter == 'L') {
            skip(data, 1);
        } else if (letter == 'S') {
            entry->is_signal_frame = true;
        } else {
            return;
        }
    }
}

// Returns whether entries have augmentation data. On failure, the initial instructions have failed.
static bool read_common(uintptr_t common, frame_entry *entry) {
    cursor in = body_of(common);
    uint64_t id = read_unsigned(&in, sizeof(uint32_t));
    uint8_t version = read_byte(&in);
    cursor letters = {in.at, in.at + LONGEST_AUGMENTATION};
    uint8_t first = read_byte(&letters);
    skip(&in, peek_length(in.at, LONGEST_AUGMENTATION) + 1);
    if (id != 0 || (version != 1 && version != 3 && version != 4) || (first != 'z' && first != 0)) {
        fail(&in);
    }
    skip(&in, version == 4 ? 2 : 0);
    entry->code_factor = read_uleb(&in);
    entry->data_factor = read_sleb(&in);
    skip(&in, 1); // the return address's column
    if (first == 'z') {
        uint64_t size = read_uleb(&in);
        cursor data = in;
        read_augmentation(letters, &data, entry);
        skip(&in, size);
    }
    entry->initial_instructions = in;
    return first == 'z';
}

bool find_frame_entry(uintptr_t eh_frame_hdr, uintptr_t pc, frame_entry *entry) {
    uintptr_t found = eh_frame_hdr == 0 ? 0 : search_index(eh_frame_hdr, pc);
    if (found == 0) {
        return false;
    }
    cursor in = body_of(found);
    uintptr_t from = in.at;
    uint64_t distance_to_common = read_unsigned(&in, sizeof(uint32_t));
    if (distance_to_common == 0) {
        return false;
    }
    *entry = (frame_entry){.start = 0};
    bool is_augmented = read_common(from - distance_to_common, entry);
    entry->start = read_address(&in, entry->encoding);
    uint64_t size = read_encoded(&in, entry->encoding);
    if (is_augmented) {
        skip(&in, read_uleb(&in));
    }
    entry->instructions = in;
    return pc - entry->start < size && !has_failed(&in) && !has_failed(&entry->initial_instructions);
}
