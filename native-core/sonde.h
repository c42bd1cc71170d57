// The whole interface of Sonde's native core. bin/bindings turns it into Java.
//
// Every function takes one 64-bit integer and returns one, because the JVM spends tens of milliseconds on each
// new shape of downcall. Addresses travel as integers.
#ifndef SONDE_H
#define SONDE_H

#include <stdint.h>

// ---- The ring's records ----

// Each record begins with this header, at a multiple of 8 bytes. The size is written last; 0 means "not yet".
typedef struct sonde_record {
    int32_t size, type;
} sonde_record;

enum sonde_record_type { SONDE_PADDING = 1, SONDE_SAMPLE = 2, SONDE_METHOD = 3, SONDE_TICK = 4 };

// AsyncGetCallTrace's frame, with a use for its padding.
typedef struct ASGCT_CallFrame {
    int32_t lineno;     // the bytecode index, or a negative number
    uint32_t tag;       // a sonde_frame_kind in the low byte; above it, what tells apart two owners of one address
    uint64_t method_id; // see sonde_frame_kind
} ASGCT_CallFrame;

enum sonde_frame_kind {
    SONDE_INTERPRETED = 1, // these three: a Method* or J9Method*, which an earlier sonde_method record describes
    SONDE_COMPILED = 2,
    SONDE_INLINED = 3,
    SONDE_STUB = 4,    // a pc, which an earlier sonde_method record names
    SONDE_NATIVE = 5,  // a pc, or 0 for native frames that are missing
    SONDE_JMETHOD = 6, // a jmethodID, for sonde_describe
    SONDE_KERNEL = 7,  // a pc
    SONDE_TYPE = 8,    // the class of an object or a lock, which an earlier sonde_method record names
    SONDE_KIND_BITS = 8
};

// How a walk ended. Codes from 0 down are AsyncGetCallTrace's own.
enum sonde_outcome {
    SONDE_WHOLE = 1,
    SONDE_TRUNCATED = 2,
    SONDE_BAD_INTERPRETED = 3,
    SONDE_BAD_COMPILED = 4,
    SONDE_BAD_STUB = 5,
    SONDE_BAD_NATIVE = 6,
    SONDE_BAD_ENTRY = 7,
    SONDE_UNSAFE = 8,
    SONDE_BAD_FROZEN = 9,
    SONDE_HEAP_MOVING = 10,
    SONDE_SWITCHING = 11, // a virtual thread's frames are being frozen or thawed
    SONDE_UNSTARTED = 12, // a virtual thread has not run yet
    SONDE_RUNNING = 13,   // sonde_observe leaves this thread's stack to the thread itself
    SONDE_CUT_SHORT = 14  // AsyncGetCallTrace called a stack whole that does not reach its thread's entry
};

enum sonde_engine { SONDE_WALKER = 1, SONDE_ASGCT = 2, SONDE_JVMTI = 4 };

enum sonde_sample_flag {
    SONDE_ALLOCATION = 1,   // its weight is the size of the object
    SONDE_WALL = 2,         // made by sonde_observe
    SONDE_OLD_CODE = 4,     // the innermost compiled frame has no debug information at its pc
    SONDE_NATIVE_GAP = 8,   // some native frames are missing
    SONDE_SYSTEM_NAME = 16, // Java's name and the labels could not be read; the id is the last that could
    SONDE_IN_JAVA = 32,     // the thread had not told the VM that it left Java
    SONDE_VIRTUAL = 64,
    SONDE_UNMOUNTED = 128,
    SONDE_LOCK = 256,              // made by sonde_observe, in place of SONDE_WALL
    SONDE_RETAKEN = 512,           // its frames are from sonde_retake
    SONDE_CHECK = 1024,            // made for a self-check, and part of no profile
    SONDE_NO_INLINING = 2048,      // its compiled frames lack the methods that were inlined in them
    SONDE_FROZEN = 4096,           // some of its frames were read from the heap
    SONDE_LEAF_CALL = 8192,        // the inlined methods that called its stub are a guess
    SONDE_REQUESTED = 16384,       // the stack of a thread that was observed running; it has no weight
    SONDE_WAITED_FOR_CPU = 32768,  // the same, and the thread had no processor when it was asked
    SONDE_TASK_THREAD = 65536,     // an observation of a thread that is observed at every tick
    SONDE_LATE = 131072,           // an observation of a thread that may have moved on since the tick was due
    SONDE_STOPPED = 262144,        // an observation of a thread that the VM is holding up
    SONDE_IN_PAUSE = 524288,       // its frames were walked during a collection, and it has no identity
    SONDE_AFTER_PAUSE = 1048576,   // it gives the identity for such a sample, or a virtual thread as the pause left it
    SONDE_FIRST_SAMPLED = 2097152, // an allocation of a thread that the VM had not sampled yet; it stands for "hidden"
    SONDE_COMPILING_SONDE = 4194304, // of a compiler thread that is at work on one of Sonde's methods
    SONDE_OWNER = 8388608,           // an observation of the owner of a lock that a thread of the same tick waits for
    SONDE_NATIVE_MEMORY = 16777216,  // its weight is the bytes that it stands for
    SONDE_COUNTER = 33554432,        // its weight is a count of events, and "hidden" those whose samples were lost
    SONDE_AT_BOXING = 67108864 // C2 has noted a call that boxes a number as the place of the interrupted instruction
};

// Followed by so many bytes, and by zeros up to a multiple of 8.
typedef struct sonde_text {
    int32_t size;
    int32_t is_utf16; // otherwise Latin-1
} sonde_text;

// Followed by its frames, innermost first, and then by its identity: a sonde_text with the thread's name, and the
// thread's tasks and labels, innermost first. A task is its 64-bit id; a label is a 64-bit 0 and two sonde_texts.
typedef struct sonde_sample {
    sonde_record header;
    int64_t time;   // CLOCK_MONOTONIC
    int64_t weight; // nanoseconds; an object's size; or how many threads an observation stands for, in SONDE_ONE_THREAD
    int64_t interval; // the interval that was in force when it was taken
    int64_t hidden;   // nanoseconds in the kernel since the last sample that perf would not sample
    int64_t
        allocated; // for an allocation or a check: the bytes that the system thread has allocated in its life, or -1
    // For an allocation that is tracked: a weak reference, which the reader must sonde_forget. For a wait for a lock:
    // the id of its owner, or 0. For a counter: its event.
    uint64_t object;
    int64_t thread_id; // Java's, or 0
    // These spare the reader the frames and the identity that it has read before.
    uint64_t frames_hash, identity_hash;
    uint64_t repeat_hash; // for a clock's sample: of all but its time and weight
    int32_t system_id;
    int32_t status; // for wall time: Thread's threadStatus or, if unmounted, VirtualThread's state
    int32_t engine, outcome, flags, frame_count, identity_size;
} sonde_sample;

enum sonde_pause { SONDE_COLLECTION = 1, SONDE_SAFEPOINT = 2 };

// Follows the observations that have its time and interval. Ticks divide time into spans without a gap, and each is
// taken at a random moment of its span. One that is late, or meets a pause, covers the spans that passed meanwhile too.
typedef struct sonde_tick {
    sonde_record header;
    int64_t time, interval;
    int64_t end;  // of its last span
    int64_t span; // the length of one
    int64_t spans;
    int64_t lost;   // the threads whose observations found the ring full, in SONDE_ONE_THREAD
    int32_t source; // SONDE_WALL or SONDE_LOCK
    int32_t pause;  // a sonde_pause, or 0
} sonde_tick;

// Followed by the class's name, the method's name, its descriptor and its line table. The core writes it while the
// method is on a stack, and so cannot be unloaded.
typedef struct sonde_method {
    sonde_record header;
    uint64_t method_id;
    uint32_t tag, access_flags;
    int32_t class_size, name_size, descriptor_size;
    int32_t lines_size; // HotSpot's compressed table; from sonde_describe, pairs of 32-bit index and line
} sonde_method;

enum sonde_access_flag { SONDE_NAMES_A_TYPE = 0x10000 };

// ---- What Java tells the core ----

enum sonde_clock_kind { SONDE_PERF = 1, SONDE_PERF_USER = 2, SONDE_TIMER = 4, SONDE_TRIGGERS = 8 };

enum sonde_limit {
    SONDE_MAX_DEPTH = 32768,
    SONDE_DESCRIPTION_SIZE = 65536,
    SONDE_OBSERVER_SIZE = 65536,
    SONDE_MAX_LOCK_CLASSES = 64,
    SONDE_MAX_COUNTERS = 4,
    SONDE_MAX_SUBJECTS = 1024,
    SONDE_ONE_THREAD = 65536
};

// Lives in memory that Java owns, from sonde_start until sonde_stop has returned.
typedef struct sonde_session {
    // Java writes these.
    uint64_t ring;             // from sonde_map_ring
    uint64_t capacity;         // a power of two
    uint64_t description;      // where sonde_describe writes
    int64_t interval;          // of the CPU clocks, or 0
    int64_t fallback_interval; // for wall time, or 0: that of the clocks where a thread cannot be asked for its stack
    int64_t depth;
    int64_t engines; // a set of sonde_engine: each tick gives one sample for each
    int64_t timers_only;
    uint64_t counters; // an array of pairs: an event, as for sonde_try_counter, and its period
    int64_t counter_count;

    int64_t tracks_objects, tracks_blocks;
    uint64_t generation; // when it changes, every method is described again
    uint64_t tail;       // bytes read and zeroed
    // The core writes these.
    uint64_t head;     // bytes claimed
    int64_t lost_full; // nanoseconds
    int64_t lost_busy, lost_bytes, lost_native_bytes;
    int64_t untracked_bytes;   // what the sampled blocks stood for that found no room among the tracked
    int64_t hooks_replaced;    // how often another library has overwritten the hooks on the allocator
    int64_t uncounted_threads; // those that could not be given a counter
    int64_t unseeded_threads;  // new threads whose allocation sampler could not be given a random start
    int64_t clock_kinds;       // a set of sonde_clock_kind
    int64_t perf_error;        // the errno with which perf was last refused
} sonde_session;

// Begins SONDE_OBSERVER_SIZE bytes, of which the rest are the core's, and zero at first. The threads that Java has
// chosen are in an array, which is the park blocker of the calling thread. It holds, in this order: those to observe at
// every tick; those never to observe; some platform threads, unless the core finds them itself; some virtual
// threads; and if the core wants them, the virtual threads among which to look for a lock's owner.
typedef struct sonde_observer {
    // Java writes these.
    int64_t source; // SONDE_WALL or SONDE_LOCK, perhaps with SONDE_CHECK
    int64_t interval;
    int64_t task_end, ignored_end, platform_end, virtual_end, owners_end;
    int64_t platform_weight, virtual_weight; // how many threads each stands for, in SONDE_ONE_THREAD
    // An array of Klass* that ends with 0: a thread that parks on one of these waits for a lock. The lowest bit is set
    // for an AbstractOwnableSynchronizer.
    uint64_t lock_classes;
    // The core writes these.
    int64_t owners_wanted; // the time at which it last had to look for an owner among the virtual threads, or 0
    int64_t open_tick;     // the time of the tick that is being taken, or 0
} sonde_observer;

// What the walker can do on this VM. Java withdraws each that fails its check.
enum sonde_ability {
    SONDE_CAN_JAVA_FRAMES = 1,
    SONDE_CAN_COMPILED_FRAMES = 2,
    SONDE_CAN_INLINING = 4,
    SONDE_CAN_LINES = 8,
    SONDE_CAN_NATIVE_FRAMES = 16,
    SONDE_CAN_UPCALLS = 32,
    SONDE_CAN_THREAD_NAMES = 64,
    SONDE_CAN_THREAD_STATES = 128,
    SONDE_CAN_MONITORS = 256,
    SONDE_CAN_CLASS_NAMES = 512,
    SONDE_CAN_ALLOCATION_COUNTS = 1024,
    SONDE_CAN_VIRTUAL_THREADS = 2048,
    SONDE_CAN_FROZEN_FRAMES = 4096,
    SONDE_CAN_LOCK_OWNERS = 8192
};

// Where HotSpot keeps things. Names that end in _at are addresses, the rest mostly offsets of fields; a field that
// this VM lacks is -1.
typedef struct sonde_vm {
    int64_t abilities;     // a set of sonde_ability
    int64_t code_heaps_at; // an array of CodeHeap*
    int64_t code_heap_count, code_low_at, code_high_at, heap_low, heap_high, heap_segments, heap_segment_shift,
        block_used, block_size;

    int64_t blob_name, blob_size, blob_header_size, blob_frame_size, blob_frame_complete, blob_kind, kind_adapter,
        upcall_frame_data;

    // A section of a compiled method is at base + offset + offset, each read from the field given here. Without
    // a base, it counts from the method's own address.
    int64_t code_base, code_offset, stubs_offset, debug_base, pcs_offset, pcs_end_offset, scopes_base, scopes_offset,
        metadata_base, metadata_offset, metadata_short_offset, nmethod_size, nmethod_method, nmethod_id,
        nmethod_original_pc;
    int64_t last_old_id; // code up to this id lacks debug information between safepoints; -1: all code so far
    int64_t pc_size, pc_offset, pc_scope, code_invoke_final, code_invoke_handle;
    int64_t cache_calls, calls_start, call_size, call_pool_index;

    int64_t interpreter_low_at, interpreter_high_at, call_return_at, wrapper_anchor, anchor_size, anchor_sp, anchor_pc,
        anchor_fp;

    int64_t method_const, method_flags, const_size, const_pool, const_flags, const_has_lines, const_code_size,
        const_name, const_descriptor, pool_size, pool_holder, pool_cache, class_name, symbol_hash, symbol_length,
        symbol_body;

    int64_t thread_anchor, thread_stack_base, thread_poll_pc, thread_state, state_in_java, state_in_native,
        thread_terminated, thread_alive, thread_object, thread_list_at, list_length, list_threads, state_blocked,
        thread_owner_id, thread_system, system_id, thread_monitor, monitor_object, thread_allocated, buffer_start,
        buffer_top;

    int64_t monitor_owner, owner_is_id, thread_stack_size, lock_stack_start, lock_stack_top, synchronizer_owner;

    int64_t compiler_env, env_task, task_method;
    int64_t collector; // a sonde_collector
    int64_t collecting_at, collections_at, reserved_start_at, reserved_words_at;
    int64_t narrow; // whether references take 32 bits
    int64_t narrow_base_at, narrow_shift, z_good_mask_at, z_bad_mask_at, z_offset_mask, z_young_table_at,
        z_old_table_at, z_forwarding_start, z_forwarding_shift, z_forwarding_length, z_forwarding_size;

    int64_t header_class; // the word that holds an object's class, less the bits that these two shifts drop
    int64_t header_left_shift, header_right_shift, class_base_at, class_shift, array_length, bytes_start, objects_start,
        string_value, string_coder, java_thread_id, java_thread_name, java_thread_address, java_thread_holder,
        holder_status, java_thread_blocker;

    int64_t java_thread_continuation, continuation_task, continuation_tail, task_thread, virtual_continuation,
        virtual_carrier, virtual_state, chunk_parent, chunk_start, chunk_sp, chunk_bottom, chunk_size, chunk_arguments;

    int64_t java_thread_locals, locals_table, local_value, mark, holder_mark, holder_innermost, link_outer, link_key,
        link_value, link_task, link_inherited, link_block, block_closed;
} sonde_vm;

enum sonde_collector { SONDE_PAUSING = 0, SONDE_SHENANDOAH = 1, SONDE_Z = 2, SONDE_Z_SINGLE = 3 };

// ---- Functions. Those that can fail return a negative number, which is -errno where there is one. ----

#pragma GCC visibility push(default)

// Finds the VM and its threads. Comes first, on a platform thread, which must be a java.util.function.Consumer: it
// is handed a MethodHandles.Lookup with full access.
int64_t sonde_attach(int64_t unused);
// The address of the symbol that the VM's library exports under this C string, or 0.
int64_t sonde_vm_symbol(int64_t name);
// Copies a sonde_vm for the walker, while no clock runs, and checks it against the code that the VM has compiled.
// Returns those of its abilities that pass. Fails if the VM has no SafeFetch.
int64_t sonde_use_vm(int64_t layout);
// Keeps only these abilities. Without SONDE_CAN_JAVA_FRAMES, the walker reads nothing of the VM's.
int64_t sonde_allow(int64_t abilities);
// Takes a JVMTI environment, and makes the method ids that AsyncGetCallTrace needs.
int64_t sonde_use_asgct(int64_t unused);

// The same as sonde_use_vm for OpenJ9, of whose sonde_vm only what describes the heap counts. It takes a JVMTI
// environment. Fails with -1 if that lacks something, and with -2 if the process may not read its own memory.
int64_t sonde_use_openj9(int64_t layout);

enum sonde_retake_mode { SONDE_WAIT = 1, SONDE_DRAIN = 2, SONDE_WAKE = 3 };

// On OpenJ9, completes and writes the samples that the handler could not walk. One thread must keep calling it with
// SONDE_WAIT while the clocks run, which any other can end with SONDE_WAKE, and with SONDE_DRAIN once they have
// stopped.
int64_t sonde_retake(int64_t mode);

// Counts the libraries that have been loaded in its lower half, and those unloaded in its upper. When it finds one
// more unloaded, the walker forgets what it knew of native code.
int64_t sonde_library_changes(int64_t unused);
// The word at an address, or 0 if it cannot be read.
int64_t sonde_peek(int64_t address);
// The address of HotSpot's list of stub routines, or 0.
int64_t sonde_find_stub_list(int64_t unused);
// Discards a method's compiled code, and returns how many pieces there were. It takes two C strings in a row. The
// calling thread must be a java.util.function.Supplier of the method's class, which must be initialised.
int64_t sonde_recompile(int64_t name_and_descriptor);

// The address of so many zero bytes. They are resident only once they are used, where an arena would fill them at once.
int64_t sonde_map_ring(int64_t capacity);

// Frees the ring of a session, to which nothing may be writing.
int64_t sonde_unmap_ring(int64_t session_at);

// Starts, or starts again with new settings, a clock on every thread. With both intervals 0 and no counter,
// none runs.
int64_t sonde_start(int64_t session_at);
// Ends all clocks, and waits until no handler uses the session.
int64_t sonde_stop(int64_t unused);
// The nanoseconds of CPU that threads have used while a limit of the process left them without a clock.
int64_t sonde_time_without_clock(int64_t unused);
// Writes a sample of the calling thread, for a self-check.
int64_t sonde_probe(int64_t unused);
// Completes the open tick of a sonde_observer with the threads that Java has chosen meanwhile, and waits for the next.
// Returns 1 when that needs such a choice, and 0 after sonde_recall. For a check, it observes the first threads at
// once.
int64_t sonde_observe(int64_t observer_at);
// Has sonde_observe return, now or at its next call.
int64_t sonde_recall(int64_t observer_at);
// Writes a sonde_method for a jmethodID at the session's description; on OpenJ9, the lines alone of a J9Method*.
int64_t sonde_describe(int64_t method_id);

// Samples allocations once in so many bytes, through JVMTI, and with 1 all of them; with 0, ends that and waits until
// the session is left alone. Fails with -1 without JVMTI, and with -2 without the capability.
int64_t sonde_allocations(int64_t bytes);
// Whether the calling thread has yet to be primed for the current interval. From now on it counts as primed.
int64_t sonde_begin_priming(int64_t unused);
// A number that changes when an allocation of the calling thread is sampled.
int64_t sonde_times_sampled(int64_t unused);
// The bytes that threads from before the start have allocated until the VM began to sample them: all, or with 1
// carriers.
int64_t sonde_bytes_before_sampling(int64_t carriers_only);
// These two take a sample's object.
int64_t sonde_is_alive(int64_t object);
int64_t sonde_forget(int64_t object);
// Collects all garbage. sonde_allocations must have worked before.
int64_t sonde_collect(int64_t unused);

// Samples native memory once in so many bytes; with 0, ends that and waits until the session is left alone. Fails with
// -EBUSY if another copy of Sonde does so, and with -ENOSYS if the VM's calls to malloc cannot be hooked.
int64_t sonde_native_memory(int64_t bytes);
// Whether a perf event can be sampled. Its type is in the upper half, and its config in the lower.
int64_t sonde_try_counter(int64_t event);

// Reads a thread's frames and local variables through JVMTI. inspect.c describes the request.
int64_t sonde_inspect(int64_t request);

// Sleeps for at most so many nanoseconds. Returns 1 after sonde_wake or when the ring needs its reader, and 0 soon
// after a library is loaded or unloaded. Meanwhile it gives clocks to the threads that native code starts.
int64_t sonde_wait(int64_t nanos);
int64_t sonde_wake(int64_t unused);
// With 1, the calling thread gets no clock until it calls again with 0, which it must do before it ends.
int64_t sonde_exempt(int64_t exempt);
// The calling thread's system id.
int64_t sonde_system_id(int64_t unused);
// Nanoseconds of CPU that the thread with this system id has used; for 0, the process.
int64_t sonde_cpu_time(int64_t system_id);

#pragma GCC visibility pop

#endif
