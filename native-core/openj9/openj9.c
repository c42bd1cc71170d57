// OpenJ9's side of vm.h.
#include "openj9/openj9.h"

#include "jvm/asgct.h"
#include "jvm/identity.h"
#include "jvm/unwind.h"
#include "openj9/deferred_walk.h"
#include "openj9/names.h"
#include "openj9/observer.h"
#include "openj9/pauses.h"
#include "openj9/stacks.h"
#include "os/signal_stacks.h"
#include "os/thread_hooks.h"
#include "ring.h"

// Of J9VMThread, and of the stacks that it has.
enum { THREAD_STACK_LIMIT = 88, SPARE_STACK = 8192, C_STACK = 1 << 20 };
// Of AsyncGetCallTrace.
enum { NATIVE_PLACE = -3, GC_ACTIVE = -2 };

static library interpreter;
static library compiler;

static uintptr_t thread_library_symbol(void) {
    return loaded_symbol("libj9thr29.so", "omrthread_create");
}

bool is_openj9(void) {
    return thread_library_symbol() != 0;
}

// OpenJ9 forgives no fault of Sonde's, so the kernel does the reading.
static bool attach(JNIEnv *env) {
    use_fetch(NULL);
    return true;
}

// While a thread leaves compiled code by OSR, its stack pointer is in a block from malloc. Before 0.62 that block has
// no room for a signal's frame (OpenJ9's issue 24487).
static void hook_threads(void) {
    use_signal_stacks();
    library threads;
    if (find_library(&threads, thread_library_symbol())) {
        hook_thread_creation(&threads, NULL);
    }
}

static bool take_jvmti(void) {
    jvmtiEnv *tool = NULL;
    if ((*java_vm)->GetEnv(java_vm, (void **)&tool, JVMTI_VERSION_21) != JNI_OK) {
        return false;
    }
    // One at a time, since it grants all or none.
    JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_get_line_numbers = 1});
    JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_get_current_contended_monitor = 1});
    find_library(&interpreter, loaded_symbol("libj9vm29.so", "J9_CreateJavaVM"));
    find_library(&compiler, loaded_symbol("libj9jit29.so", "J9VMDllMain"));
    return watch_pauses(tool) && find_extensions(tool) && prepare_retaking();
}

int64_t sonde_use_openj9(int64_t layout) {
    static bool ready;
    if (peek((uintptr_t)&java_vm) == 0) {
        return -2;
    }
    ready = ready || take_jvmti();
    if (!ready) {
        return -1;
    }
    vm = *(const sonde_vm *)layout;
    describe_pauses(&vm);
    STORE(vm.abilities, SONDE_CAN_THREAD_NAMES | SONDE_CAN_NATIVE_FRAMES);
    return 0;
}

// A thread's JNIEnv is the VM's object for it, whose Thread is the virtual one while that is mounted.
static void identify_thread(workspace *space, uintptr_t thread, int64_t last_ids[2]) {
    uint64_t epoch = thread != 0 ? heap_epoch() : 0;
    uintptr_t object = epoch == 0 ? 0 : peek(thread + vm.thread_object);
    space->sample.flags |= is_virtual_thread(object) ? SONDE_VIRTUAL : 0;
    identify_caller(space, object, epoch, last_ids, &space->sample);
}

// Outside a compiled method, the walk starts where the thread last noted its place. Only for a native method is that
// sure to be where it is.
static void walk_java(workspace *space, ucontext_t *context, sonde_sample *sample, uintptr_t thread) {
    ASGCT_CallFrame *frames = space->frames;
    frame top = interrupted_frame(context);
    // Compiled code that calls a native method moves to the C stack, at whose top the C library keeps its thread.
    bool compiled = top.fp == thread && !holds_code_at(&compiler, top.pc) &&
                    (uintptr_t)pthread_self() - top.sp > C_STACK &&
                    top.sp + SPARE_STACK - *(const uintptr_t *)(thread + THREAD_STACK_LIMIT) < LARGEST_FRAME;
    // Without a frame it finds no caller, and skips to the last interpreted one without saying so.
    if (compiled && may_lack_frame(top.pc)) {
        return;
    }
    // Given a context, it rewrites the thread's roots for a moment. In a native call, others may be reading them.
    sample->outcome = asgct_walk(compiled ? context : NULL, frames, (int)session->depth, &sample->frame_count);
    if (sample->frame_count == 0) {
        return;
    }
    if (!compiled && frames[0].lineno != NATIVE_PLACE) {
        sample->frame_count = 0;
        sample->outcome = SONDE_RUNNING;
        return;
    }
    for (int i = 0; i < sample->frame_count; i++) {
        frames[i].tag = SONDE_COMPILED;
    }
    sample->flags |= compiled ? SONDE_OLD_CODE : 0;
    sample->outcome = name_frames(space, sample) ? sample->outcome : RING_FULL;
    // The walk may take a stray zero for the end of the stack.
    const ASGCT_CallFrame *last = &frames[sample->frame_count - 1];
    if (sample->outcome == SONDE_WHOLE && !is_known_entry(last)) {
        sample->outcome = SONDE_CUT_SHORT;
    }
}

static int walk_native(workspace *space, const ucontext_t *context) {
    trace found = {space, (int)session->depth, 0, 0};
    frame top = interrupted_frame(context);
    int outcome = native_frames(&found, &top, context);
    space->sample.frame_count = found.count;
    return outcome;
}

// Walks the Java frames if it may and can, else the native ones.
static void openj9_sample_interrupted(void *argument) {
    const interruption *in = argument;
    workspace *space = in->space;
    sonde_sample *sample = &space->sample;
    bool held = hold_collections(heap_epoch());
    uintptr_t thread = vm_has_ended() ? 0 : (uintptr_t)current_env();
    if (thread != 0) {
        sample->outcome = held ? SONDE_RUNNING : GC_ACTIVE;
    }
    // A walk that fails does so by a second signal.
    if (sample->outcome == SONDE_RUNNING && sample->engine == SONDE_ASGCT && !blocks_faults(in->context) &&
        !space->must_not_fault && !holds_code_at(&interpreter, interrupted_frame(in->context).pc)) {
        walk_java(space, in->context, sample, thread);
    }
    if (held) {
        release_collections();
    }
    space->native_outcome = sample->frame_count > 0 ? sample->outcome : walk_native(space, in->context);
    if (sample->outcome == 0) {
        sample->outcome = space->native_outcome;
    }
    identify_thread(space, thread, in->clock->java_ids);
}

static void openj9_finish_sample(workspace *space) {
    int outcome = space->sample.outcome;
    bool has_failed = outcome < 0 || outcome == SONDE_RUNNING || outcome == SONDE_CUT_SHORT;
    if (!has_failed || !retake_later(space)) {
        publish_clock_sample(space);
    }
}

static void sample_caller(workspace *space) {
    space->sample.allocated = -1;
    space->sample.outcome = ask_for_stack(space, NULL, &space->sample);
    identify_thread(space, (uintptr_t)current_env(), (int64_t[2]){0, 0});
}

static bool describe(sonde_method *record, int64_t method_id) {
    *record = (sonde_method){.lines_size = ask_for_lines((uint8_t *)(record + 1), method_id)};
    return true;
}

// There is nothing to do for these.

static void prepare_tick(observer *o) {}

static void allocation_interval_set(int64_t bytes) {}

static int64_t first_allocation(int64_t size) {
    return 0;
}

static int64_t bytes_before_sampling(bool carriers_only) {
    return 0;
}

const vm_operations OPENJ9 = {.attach = attach,
                              .hook_threads = hook_threads,
                              .sample_interrupted = openj9_sample_interrupted,
                              .finish_sample = openj9_finish_sample,
                              .sample_caller = sample_caller,
                              .describe = describe,
                              .prepare_tick = prepare_tick,
                              .begin_tick = openj9_begin_tick,
                              .complete_tick = openj9_complete_tick,
                              .check_observer = openj9_complete_tick,
                              .allocation_interval_set = allocation_interval_set,
                              .first_allocation = first_allocation,
                              .bytes_before_sampling = bytes_before_sampling};
