// The core's reading of .eh_frame, as a library for UnwindRulesTest.
#include "os/eh_frame.c"
#include "os/link_map.c"
#include "os/memory.c"
#include "os/unwind_rule.c"
#include "workspace.c"

static uintptr_t header;

static long packed(unwind_rule found) {
    return (long)found.kind << 48 | (long)found.saved_fp << 32 | found.bytes;
}

long header_for(long pc) {
    use_fetch(NULL);
    find_link_map();
    return (long)segment_around(pc).eh_frame_hdr;
}

long use_header(long address) {
    header = address;
    return 0;
}

long rule_at(long pc) {
    return packed(find_unwind_rule(header, pc));
}
