// HotSpot's side of vm.h.
#include "hotspot/hotspot.h"

#include "hotspot/heap_sampler.h"
#include "hotspot/libjvm.h"
#include "hotspot/names.h"
#include "hotspot/threads.h"
#include "hotspot/tick_threads.h"
#include "hotspot/walker.h"
#include "jvm/asgct.h"
#include "jvm/identity.h"
#include "os/kernel_stack.h"
#include "os/thread_hooks.h"
#include "ring.h"

static bool attach(JNIEnv *env) {
    use_safe_fetch();
    return find_thread_key(env);
}

static void hook_threads(void) {
    library jvm;
    if (find_libjvm(&jvm)) {
        hook_thread_creation(&jvm, seed_heap_sampler);
    }
}

// A whole stack shows whose it is. For the rest, what is mounted is the better guess.
static void identify_thread(workspace *space, uintptr_t thread, int64_t last_ids[2]) {
    sonde_sample *sample = &space->sample;
    uint64_t epoch = thread != 0 ? heap_epoch() : 0;
    bool is_carriers =
        sample->engine == SONDE_WALKER && sample->outcome == SONDE_WHOLE && (sample->flags & SONDE_VIRTUAL) == 0;
    uintptr_t object = epoch == 0 || is_carriers ? 0 : mounted_thread(thread);
    if (object != 0) {
        sample->flags |= SONDE_VIRTUAL;
    } else if (epoch != 0) {
        object = thread_object(thread);
    }
    identify_caller(space, object, epoch, last_ids, sample);
}

// A compiler thread has no Java frames, and keeps a ciEnv on its stack while it works. In any other thread, that field
// lies past the end.
static bool is_compiling_sonde(uintptr_t thread, const ucontext_t *context) {
    if (thread == 0 || (vm.compiler_env | vm.env_task | vm.task_method) < 0 || is_in_java(thread) ||
        peek(thread + vm.thread_anchor + vm.anchor_sp) != 0) {
        return false;
    }
    uintptr_t env = peek(thread + vm.compiler_env);
    return env > interrupted_frame(context).sp && env < peek(thread + vm.thread_stack_base) &&
           is_sondes_method(peek(peek(env + vm.env_task) + vm.task_method));
}

static void hotspot_sample_interrupted(void *argument) {
    const interruption *in = argument;
    workspace *space = in->space;
    sonde_sample *sample = &space->sample;
    bool may_fault = !blocks_faults(in->context);
    uintptr_t thread = may_fault && can(SONDE_CAN_JAVA_FRAMES) && is_java_thread(vm_thread()) ? vm_thread() : 0;
    int depth = (int)session->depth;
    if (sample->engine == SONDE_ASGCT) {
        sample->outcome = vm_thread() == 0 ? 0 : asgct_walk(in->context, space->frames, depth, &sample->frame_count);
    } else {
        // What perf wrote belongs to the clock's next tick.
        bool is_tick = (sample->flags & (SONDE_REQUESTED | SONDE_COUNTER)) == 0;
        sample->frame_count = is_tick ? kernel_frames(in->clock->kernel_buffer, space->frames, depth) : 0;
        sample->outcome = may_fault ? walk_stack(space, thread, in->context, depth, sample) : SONDE_UNSAFE;
    }
    if (is_compiling_sonde(thread, in->context)) {
        sample->flags |= SONDE_COMPILING_SONDE;
    }
    identify_thread(space, thread, in->clock->java_ids);
}

// The sooner the reader asks the VM for a stack that could not be walked, the nearer the answer is to the truth.
static void hotspot_finish_sample(workspace *space) {
    const sonde_sample *sample = &space->sample;
    bool is_urgent = (sample->outcome < 0 || sample->outcome > SONDE_TRUNCATED) && (sample->flags & SONDE_VIRTUAL) == 0;
    publish_clock_sample(space);
    if (is_urgent) {
        sonde_wake(0);
    }
}

static void sample_caller(workspace *space) {
    uintptr_t thread = vm_thread();
    sonde_sample *sample = &space->sample;
    sample->allocated = allocated_by(thread);
    if ((sample->flags & SONDE_CHECK) == 0) {
        if (peek(thread + vm.thread_anchor + vm.anchor_sp) != 0) {
            sample->outcome = walk_stack(space, thread, NULL, (int)session->depth, sample);
        }
        identify_thread(space, thread, (int64_t[2]){0, 0});
    } else if (peek32(thread + vm.thread_state) == vm.state_in_native) {
        ucontext_t context = {.uc_flags = 0};
        capture_context(&context);
        hotspot_sample_interrupted(&(interruption){space, &(thread_clock){.owner = 0}, &context});
    }
    // A virtual thread that does not lead back to its carrier fails its check.
    uintptr_t mounted = (space->sample.flags & SONDE_CHECK) != 0 ? mounted_thread(vm_thread()) : 0;
    if (mounted != 0 && heap_field(mounted, vm.virtual_carrier) != thread_object(vm_thread())) {
        space->sample.thread_id = 0;
    }
}

static bool describe(sonde_method *record, int64_t method_id) {
    return asgct_describe(record, (jmethodID)method_id);
}

const vm_operations HOTSPOT = {.attach = attach,
                               .hook_threads = hook_threads,
                               .sample_interrupted = hotspot_sample_interrupted,
                               .finish_sample = hotspot_finish_sample,
                               .sample_caller = sample_caller,
                               .describe = describe,
                               .prepare_tick = hotspot_prepare_tick,
                               .begin_tick = hotspot_begin_tick,
                               .complete_tick = hotspot_complete_tick,
                               .check_observer = hotspot_check_observer,
                               .allocation_interval_set = heap_sampler_set_interval,
                               .first_allocation = first_allocation,
                               .bytes_before_sampling = bytes_before_sampling};
