// What the files that read HotSpot's memory share. All of it may be called from a signal handler.
#pragma once

#include "core.h"

// ---- memory.c ----

extern sonde_vm vm;
extern uintptr_t (*safe_fetch)(uintptr_t address, uintptr_t otherwise);

static inline bool can(enum sonde_ability ability) {
    return (LOAD(vm.abilities) & ability) != 0;
}

// Every read of the VM goes through these. An address that cannot be read gives 0.
static inline uintptr_t peek(uintptr_t address) {
    // A forgiven fault costs more than a whole walk, so what is plainly no address is not tried.
    return address < 4096 || address >> 47 != 0 ? 0 : safe_fetch(address, 0);
}

static inline bool is_readable(uintptr_t address) {
    return address >= 4096 && address >> 47 == 0 && (safe_fetch(address, 0) != 0 || safe_fetch(address, 1) != 1);
}

// A smaller value is cut from its aligned word, since a read that runs over into the next page could fail.
static inline uint32_t peek32(uintptr_t address) {
    return (uint32_t)(peek(address & ~(uintptr_t)7) >> (address & 7) * 8);
}

static inline uint16_t peek16(uintptr_t address) {
    return (uint16_t)peek32(address);
}

static inline uint8_t peek8(uintptr_t address) {
    return (uint8_t)peek32(address);
}

// Not for handlers.
bool find_safe_fetch(void);
// Reads by a system call, which is slow but raises no signal.
uintptr_t fetch_by_kernel(uintptr_t address, uintptr_t otherwise);
// From now on, reads that are made on the stack of a workspace heed its must_not_fault.
void heed_workspaces(void);

void peek_bytes(void *to, uintptr_t from, size_t size);
// The number of bytes before the first zero, at most limit.
size_t peek_length(uintptr_t text, size_t limit);

// ---- heap.c ----

// A collection that pauses may move objects while a thread runs native code. What was read from the heap counts
// only if heap_epoch gave the same number, other than 0, before and after.
uint64_t heap_epoch(void);
// Where the object that a field, or one of the VM's handles, refers to is now; or 0.
uintptr_t heap_field(uintptr_t object, int64_t offset);
uintptr_t heap_handle(uintptr_t handle);
uintptr_t heap_element(uintptr_t array, uint32_t index);

// ---- code.c ----

typedef struct {
    uintptr_t scope; // where the innermost scope is encoded, or 0
    bool exact;      // the record is for this very pc
} code_place;

static inline bool in_code_cache(uintptr_t pc) {
    return pc >= (uintptr_t)vm.code_low_at && pc < (uintptr_t)vm.code_high_at;
}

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
    STUB_ROUTINES,
    CONTINUATION_STUBS // the stub routines that thaw frames
} blob_kind;

blob_kind kind_of(uintptr_t blob);
bool blob_name_holds(uintptr_t blob, const char *part);
uintptr_t code_start(uintptr_t blob);
code_place find_place(uintptr_t nmethod, uintptr_t pc);
// Reads one scope, and returns its caller's or 0.
uintptr_t read_scope(uintptr_t nmethod, uintptr_t scope, uintptr_t *method, int *bci);
// A compiled method's table of places: its first record, and how many there are.
uintptr_t place_records(uintptr_t nmethod, uintptr_t *count);
uintptr_t scope_of_record(uintptr_t nmethod, uintptr_t record);
// Calls the function for each blob. Not for handlers.
void visit_blobs(void (*visit)(uintptr_t blob, void *state), void *state);

// ---- names.c ----

enum { NOT_A_METHOD = 0, NO_ROOM = 1 };
enum { CLASS, NAME, DESCRIPTOR, LINES, TEXTS };

typedef struct {
    uintptr_t at;
    size_t size;
} text;

// Writes a sonde_method, unless the reader knows this hash. Returns its tag or NO_ROOM.
uint32_t tell(uint64_t hash, uintptr_t id, uint32_t access_flags, const text texts[TEXTS]);

// The tag of a frame in this method or stub, less its kind, once the reader is sure to know its name. Otherwise
// NOT_A_METHOD or NO_ROOM.
uint32_t name_method(uintptr_t method);
uint32_t name_stub(uintptr_t pc, uintptr_t blob);
bool method_is_named(uintptr_t method, const char *name);

// ---- walker.c ----

enum { REMEMBERED_FRAMES = 6, REMEMBERED_CALLS = 1024, REMEMBERED_RULES = 2048, IDENTITY_SIZE = 4096 };

typedef struct {
    uintptr_t pc, sp, fp;
} frame;

// What a return address in compiled code decoded to.
typedef struct {
    uintptr_t pc, nmethod;
    uint64_t stamp; // that method's id, and the generation of names
    int32_t frame_bytes;
    int16_t count;
    bool has_scope;
    ASGCT_CallFrame frames[REMEMBERED_FRAMES];
} remembered_call;

typedef struct {
    uint64_t key;
    uint64_t row;
} remembered_rule;

// The memory for one walk at a time.
typedef struct {
    remembered_call calls[REMEMBERED_CALLS];
    uint8_t identity[IDENTITY_SIZE];
    remembered_rule rules[REMEMBERED_RULES];
    ASGCT_CallFrame frames[SONDE_MAX_DEPTH + 1];
    sonde_sample sample;
    int64_t cpu_time;    // its thread's, when it was put off
    int native_outcome;  // of the walk whose frames stand in until the sample is taken again
    bool must_not_fault; // while its stack is in use
    _Alignas(16) uint8_t stack[1 << 17];
} workspace;

enum { RING_FULL = 100 };

// Walks from a signal's context or, without one, from the thread's last Java frame. Adds to the sample's
// frame_count and flags, and returns a sonde_outcome or RING_FULL.
int walk_stack(workspace *space, uintptr_t thread, const ucontext_t *context, int limit, sonde_sample *sample);

// Puts the class of this name on top of a walked stack. It is in names.c.
void put_type(workspace *space, sonde_sample *sample, uintptr_t name, size_t size);
// The same for the class of an object on the heap.
void put_type_of(workspace *space, sonde_sample *sample, uintptr_t object);

// ---- frozen.c ----

// The object of the virtual thread that is mounted on this JavaThread, or 0.
uintptr_t mounted_thread(uintptr_t thread);
// As walk_stack, for a virtual thread that is not mounted.
int walk_frozen(workspace *space, uintptr_t virtual_thread, uint64_t epoch, int limit, sonde_sample *sample);

// ---- identity.c ----

bool is_java_thread(uintptr_t thread);
// Fills in the id of this Thread object, and writes its name and labels to the workspace; or returns false.
bool identify(workspace *space, uintptr_t object, uint64_t epoch, sonde_sample *sample);

// The bytes that a JavaThread has allocated in its life, or -1.
int64_t allocated_by(uintptr_t thread);

static inline bool is_in_java(uintptr_t thread) {
    return peek32(thread + vm.thread_state) == vm.state_in_java;
}

// ---- workspace.c ----

// NULL if all are in use.
workspace *borrow_workspace(void);
void return_workspace(const workspace *space);
const workspace *workspace_holding(const void *address);

// ---- sampler.c ----

// As identify, for the calling thread. Where the heap cannot be read, it gives the system's name and the last id: of
// the platform thread, or of the virtual thread that it carried.
void identify_caller(workspace *space, uintptr_t thread, int64_t last_ids[2], sonde_sample *sample);
// Writes a sample and what the workspace holds of it to the ring, unless that is full.
bool publish(const workspace *space, const sonde_sample *sample);

// Publishes the workspace's own sample of a clock, or counts its loss, and returns the workspace.
void publish_tick(const workspace *space);

// ---- observer.c ----

sonde_sample observation_for(const sonde_observation *request);
void publish_observation(const workspace *space, const sonde_sample *sample);

// ---- unwind.c ----

enum { LARGEST_FRAME = 1 << 23 };

typedef enum { CALLED, INTERRUPTED, OUTERMOST, LOST } unwinding;

// Moves from a native frame to the one below, and says how that one came to leave off. The place is the pc whose
// rule applies.
unwinding unwind(workspace *space, frame *f, uintptr_t place);
