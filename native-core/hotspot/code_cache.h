#pragma once

#include "jvm/layout.h"

typedef struct {
    uintptr_t scope; // where the innermost scope is encoded, or 0
    bool exact;      // the record is for this very pc
    uintptr_t record;
} code_place;

static inline bool in_interpreter(uintptr_t pc) {
    return pc >= (uintptr_t)vm.interpreter_low_at && pc < (uintptr_t)vm.interpreter_high_at;
}

// After an interrupt, each peek costs a missed branch. The code cache is never unmapped, so the header of a blob that
// has once been found needs none.
static inline bool is_in_use(uintptr_t blob) {
    return *(const volatile bool *)(blob - vm.block_size + vm.block_used);
}

static inline bool is_nmethod(uintptr_t blob) {
    return peek16(blob + vm.blob_header_size) == vm.nmethod_size;
}

static inline intptr_t frame_bytes(uintptr_t blob) {
    return (intptr_t)(int32_t)peek32(blob + vm.blob_frame_size) * 8;
}

// The piece of generated code that holds pc, or 0.
uintptr_t find_blob(uintptr_t pc);
bool find_code_heaps(void); // not for handlers

typedef enum {
    OTHER_BLOB,
    ADAPTER,        // between interpreted and compiled code
    NATIVE_WRAPPER, // the compiled form of a native method
    UPCALL_STUB,
    SAFEPOINT_STUB,
    STUB_ROUTINES,
    CONTINUATION_STUBS // the stub routines that thaw frames
} blob_kind;

blob_kind kind_of(uintptr_t blob);
bool blob_name_holds(uintptr_t blob, const char *part);
uintptr_t code_start(uintptr_t blob);
code_place find_place(uintptr_t nmethod, uintptr_t pc);
// For the return address of a call to a stub routine, which has no record of its own. Sets whether it is a guess.
code_place find_leaf_call(uintptr_t nmethod, uintptr_t pc, bool *is_guess);
// Reads one scope, and returns its caller's or 0.
uintptr_t read_scope(uintptr_t nmethod, uintptr_t scope, uintptr_t *method, int *bci);
// A compiled method's table of places: its first record, and how many there are.
uintptr_t place_records(uintptr_t nmethod, uintptr_t *count);
uintptr_t scope_of_record(uintptr_t nmethod, uintptr_t record);
// Calls the function for each blob. Not for handlers.
void visit_blobs(void (*visit)(uintptr_t blob, void *state), void *state);
