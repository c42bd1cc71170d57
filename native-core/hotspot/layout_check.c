// Checks the layout against the code that the VM has compiled so far, of which much is known in advance: what a
// prologue does, that no two methods have one id, and that each scope leads out to its method. Not for handlers.
#include "arch/frames.h"
#include "hotspot/code_cache.h"
#include "hotspot/libjvm.h"

enum { SURVEYED_METHODS = 32, SURVEYED_RECORDS = 8, MAX_SCOPES = 256, LONGEST_PROLOGUE = 256 };

// The compilers are at work meanwhile, so a few methods may be half made: the majority decides.
typedef struct {
    int recognised, compiled, inlining; // votes for, less votes against
    int surveyed;
    int32_t ids[SURVEYED_METHODS];
    int32_t last_id;
} survey;

static int vote(bool passed) {
    return passed ? 1 : -1;
}

static bool has_new_id(const survey *so_far, int32_t id) {
    for (int i = 0; i < so_far->surveyed; i++) {
        if (so_far->ids[i] == id) {
            return false;
        }
    }
    return id > 0;
}

static bool has_method(uintptr_t nmethod) {
    uintptr_t pool = peek(peek(peek(nmethod + vm.nmethod_method) + vm.method_const) + vm.const_pool);
    return peek(peek(pool + vm.pool_holder) + vm.class_name) != 0;
}

static bool has_known_frame(uintptr_t nmethod) {
    uintptr_t start = code_start(nmethod);
    uintptr_t complete = start + peek16(nmethod + vm.blob_frame_complete);
    uintptr_t stubs = nmethod + peek32(nmethod + vm.stubs_offset);
    uintptr_t original_pc = peek32(nmethod + vm.nmethod_original_pc);
    intptr_t size = frame_bytes(nmethod);
    return start >= nmethod + vm.nmethod_size && complete - start < LONGEST_PROLOGUE && complete < stubs &&
           stubs < nmethod + peek32(nmethod + vm.blob_size) && original_pc % WORD == 0 &&
           (intptr_t)original_pc < size && makes_frame(start, complete, size);
}

static bool leads_to_own_method(uintptr_t nmethod, uintptr_t scope) {
    uintptr_t method = 0;
    for (int i = 0; scope != 0 && i < MAX_SCOPES; i++) {
        int bci = 0;
        scope = read_scope(nmethod, scope, &method, &bci);
        if (bci >= peek16(peek(method + vm.method_const) + vm.const_code_size)) {
            return false;
        }
    }
    return method == peek(nmethod + vm.nmethod_method);
}

// The table is sorted. It begins with a record for -1, and ends with one just past the code; neither has a scope.
static bool has_known_places(uintptr_t nmethod) {
    uintptr_t count = 0;
    uintptr_t records = place_records(nmethod, &count);
    uintptr_t last = records + (count - 1) * vm.pc_size;
    int32_t place = (int32_t)peek32(records + vm.pc_offset);
    int32_t end = (int32_t)peek32(last + vm.pc_offset);
    if (count < 2 || place != -1 || scope_of_record(nmethod, last) != 0 ||
        end <= (int32_t)(nmethod + peek32(nmethod + vm.stubs_offset) - code_start(nmethod)) ||
        end > (int32_t)peek32(nmethod + vm.blob_size)) {
        return false;
    }
    int scopes = 0;
    for (uintptr_t i = 1; i < count - 1 && i <= SURVEYED_RECORDS; i++) {
        uintptr_t record = records + i * vm.pc_size;
        uintptr_t scope = scope_of_record(nmethod, record);
        int32_t next = (int32_t)peek32(record + vm.pc_offset);
        if (next < place || (scope != 0 && !leads_to_own_method(nmethod, scope))) {
            return false;
        }
        place = next;
        scopes += scope != 0;
    }
    return scopes > 0 || place == end || count == 2;
}

static void survey_blob(uintptr_t blob, void *state) {
    survey *so_far = state;
    int32_t id = is_nmethod(blob) ? (int32_t)peek32(blob + vm.nmethod_id) : 0;
    so_far->last_id = id > so_far->last_id ? id : so_far->last_id;
    if (so_far->surveyed == SURVEYED_METHODS || !(is_nmethod(blob) || blob_name_holds(blob, "nmethod"))) {
        return;
    }
    so_far->recognised += vote(is_nmethod(blob) && blob_name_holds(blob, "nmethod"));
    if (kind_of(blob) != NATIVE_WRAPPER) {
        so_far->compiled += vote(has_new_id(so_far, id) && has_method(blob) && has_known_frame(blob));
        so_far->inlining += vote(has_known_places(blob));
        so_far->ids[so_far->surveyed] = id;
        so_far->surveyed++;
    }
}

static bool finds_known_blobs(void) {
    uintptr_t interpreter = find_blob(vm.interpreter_low_at);
    return interpreter != 0 && find_blob(vm.interpreter_high_at - 1) == interpreter &&
           blob_name_holds(interpreter, "Interpreter") && kind_of(find_blob(vm.call_return_at)) == STUB_ROUTINES;
}

// These two are read without a guard at each sample.
static bool tells_pauses(void) {
    return is_readable(vm.collections_at) && is_readable(vm.collecting_at) && peek8(vm.collecting_at) <= 1;
}

int64_t sonde_use_vm(int64_t layout) {
    if (!use_safe_fetch()) {
        return -1;
    }
    vm = *(const sonde_vm *)layout;
    survey result = {.surveyed = 0};
    if (!can(SONDE_CAN_JAVA_FRAMES) || !find_code_heaps() || !finds_known_blobs()) {
        return 0;
    }
    visit_blobs(survey_blob, &result);
    if (vm.last_old_id < 0) {
        vm.last_old_id = result.last_id;
    }
    int64_t failed = (result.recognised < 0 ? SONDE_CAN_JAVA_FRAMES : 0) |
                     (result.compiled < 0 ? SONDE_CAN_COMPILED_FRAMES : 0) |
                     (result.inlining < 0 ? SONDE_CAN_INLINING : 0) | (tells_pauses() ? 0 : SONDE_CAN_THREAD_NAMES);
    return vm.abilities & ~failed;
}

// A StubCodeDesc: the next one, its group, its name, and where its code begins and ends. The list must lead to the stub
// through which native code calls Java.
static bool is_stub_list(uintptr_t stub, uintptr_t unused) {
    enum { BEGIN = 3 * WORD, END = 4 * WORD, MAX_STUBS = 10000 };
    for (int i = 0; i < MAX_STUBS && stub % WORD == 0 && !in_code_cache(stub) && in_code_cache(peek(stub + BEGIN));
         i++) {
        if (peek(stub + BEGIN) < (uintptr_t)vm.call_return_at && (uintptr_t)vm.call_return_at < peek(stub + END)) {
            return i > 0;
        }
        stub = peek(stub);
    }
    return false;
}

int64_t sonde_find_stub_list(int64_t unused) {
    return (int64_t)find_variable(is_stub_list, 0);
}
