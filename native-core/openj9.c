// Samples in the signal handler on OpenJ9. Its method ids dangle once their class is unloaded, so a walk holds
// collections off until it has copied the names.
#include "openj9.h"
#include "x86_64.h"

// The first fields of J9Method, J9ROMMethod, J9Class and J9ROMClass, which the self-check proves, and of J9VMThread.
enum { METHOD_POOL = 8, POOL_FLAGS = 15, ROM_METHOD_SIZE = 20, ROM_SIGNATURE = 4, ROM_MODIFIERS = 8, CLASS_ROM = 8 };
enum { ROM_CLASS_NAME = 8, THREAD_STACK_LIMIT = 88, SPARE_STACK = 8192, C_STACK = 1 << 20 };
enum { NATIVE_PLACE = -3, GC_ACTIVE = -2, KNOWN_ENTRIES = 256 };

int64_t openj9_resumed;

static struct { int64_t going_on, begun; } pauses;
static vm_library interpreter, compiler;
static int holders;
static bool vm_ended, checking;

bool openj9_hold(uint64_t epoch) {
    ADD(holders, 1);
    bool held = ADD(pauses.going_on, 0) == 0 && (uint32_t)pauses.begun + 1UL == epoch;
    if (!held) {
        openj9_release();
    }
    return held;
}

void openj9_release(void) {
    ADD(holders, -1);
}

// The wait has no limit: a holder may have lost its processor for any time, and would then read what has been freed. It
// ends, since no holder waits for the VM.
static void JNICALL pause_begins(jvmtiEnv *tool) {
    enum { YIELDS = 100 };
    ADD(pauses.going_on, 1);
    for (int turns = 0; ADD(holders, 0) != 0; turns += turns < YIELDS) {
        if (turns < YIELDS) {
            sched_yield();
        } else {
            nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
        }
    }
    ADD(pauses.begun, 1);
}

static void JNICALL pause_ends(jvmtiEnv *tool) {
    STORE(openj9_resumed, read_clock(CLOCK_MONOTONIC));
    if (LOAD(pauses.going_on) > 0) {
        ADD(pauses.going_on, -1);
    }
}

static void JNICALL vm_ends(jvmtiEnv *tool, JNIEnv *env) {
    STORE(vm_ended, true);
    pause_begins(tool);
}

static bool take_jvmti(void) {
    jvmtiEnv *tool = NULL;
    static const jvmtiCapabilities WANTED[] = {{.can_generate_garbage_collection_events = 1},
                                               {.can_get_line_numbers = 1},
                                               {.can_get_current_contended_monitor = 1}};
    static const jvmtiEvent EVENTS[] = {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                        JVMTI_EVENT_VM_DEATH};
    jvmtiEventCallbacks callbacks = {
        .GarbageCollectionStart = pause_begins, .GarbageCollectionFinish = pause_ends, .VMDeath = vm_ends};
    bool taken = (*java_vm)->GetEnv(java_vm, (void **)&tool, JVMTI_VERSION_21) == JNI_OK &&
                 JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks) == 0;
    for (int i = 0; taken && i < 3; i++) {
        JVMTI(AddCapabilities, &WANTED[i]); // one at a time, since it grants all or none
        taken = JVMTI(SetEventNotificationMode, JVMTI_ENABLE, EVENTS[i], NULL) == 0;
    }
    return taken && find_extensions(tool);
}

int64_t sonde_use_openj9(int64_t layout) {
    static bool ready;
    if (fetch_by_kernel((uintptr_t)&java_vm, 0) == 0) {
        return -2;
    }
    if (!ready && !(ready = take_jvmti())) {
        return -1;
    }
    find_library(&interpreter, loaded_symbol("libj9vm29.so", "J9_CreateJavaVM"));
    find_library(&compiler, loaded_symbol("libj9jit29.so", "J9VMDllMain"));
    vm = *(const sonde_vm *)layout;
    vm.abilities = SONDE_CAN_THREAD_NAMES | SONDE_CAN_NATIVE_FRAMES;
    vm.collecting_at = (int64_t)&pauses.going_on;
    vm.collections_at = (int64_t)&pauses.begun;
    safe_fetch = fetch_by_kernel; // OpenJ9 forgives no fault of Sonde's
    return 0;
}

// A system call for each word of each frame would be too slow, so only the self-check pays for that.
static uintptr_t word_at(uintptr_t address) {
    uintptr_t word = 0;
    if (checking) {
        return peek(address);
    }
    __builtin_memcpy(&word, (const void *)address, sizeof word);
    return word;
}

// A ROM class refers to its texts by their distance. Each begins with its size.
static text rom_text(uintptr_t reference) {
    uintptr_t at = reference + (int32_t)word_at(reference);
    return (text){at + 2, word_at(at - 6) >> 48};
}

bool openj9_name(workspace *space, const sonde_sample *sample) {
    for (ASGCT_CallFrame *f = space->frames; f < space->frames + sample->frame_count; f++) {
        uintptr_t method = f->method_id = word_at(f->method_id);
        uintptr_t rom = word_at(method) - ROM_METHOD_SIZE;
        uintptr_t type = word_at(word_at(method + METHOD_POOL) & ~(uintptr_t)POOL_FLAGS);
        const text texts[TEXTS] = {rom_text(word_at(type + CLASS_ROM) + ROM_CLASS_NAME), rom_text(rom),
                                   rom_text(rom + ROM_SIGNATURE)};
        // Another class may come to lie at the very same addresses.
        uint64_t hash = mix(mix(session->generation, method), rom);
        for (intptr_t end = (intptr_t)texts[CLASS].size; end > 0; end -= WORD) {
            hash = mix(hash, word_at(texts[CLASS].at + end - WORD));
        }
        uint32_t tag = tell(hash, method, (uint16_t)word_at(rom + ROM_MODIFIERS), texts);
        if (tag == NO_ROOM) {
            return false;
        }
        f->tag |= tag;
    }
    return true;
}

static uint64_t *entry_slot(const ASGCT_CallFrame *outermost) {
    static uint64_t entries[KNOWN_ENTRIES];
    return &entries[mix(0, outermost->method_id) % KNOWN_ENTRIES];
}

void openj9_learn_entry(const ASGCT_CallFrame *outermost) {
    STORE(*entry_slot(outermost), outermost->method_id);
}

static bool holds(const vm_library *library, uintptr_t pc) {
    return pc >= library->text_start && pc < library->text_end;
}

// Outside a compiled method, the walk starts where the thread last noted its place. Only for a native method is that
// sure to be where it is.
static void walk_java(workspace *space, ucontext_t *context, sonde_sample *sample, uintptr_t thread) {
    ASGCT_CallFrame *frames = space->frames;
    frame top = interrupted_frame(context);
    // Compiled code that calls a native method moves to the C stack, at whose top the C library keeps its thread.
    bool compiled = top.fp == thread && !holds(&compiler, top.pc) && (uintptr_t)pthread_self() - top.sp > C_STACK &&
                    top.sp + SPARE_STACK - word_at(thread + THREAD_STACK_LIMIT) < LARGEST_FRAME;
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
    sample->outcome = openj9_name(space, sample) ? sample->outcome : RING_FULL;
    // The walk may take a stray zero for the end of the stack.
    const ASGCT_CallFrame *last = &frames[sample->frame_count - 1];
    if (sample->outcome == SONDE_WHOLE && LOAD(*entry_slot(last)) != last->method_id) {
        sample->outcome = SONDE_CUT_SHORT;
    }
}

void openj9_probe(workspace *space) {

    checking = true;
    space->sample.outcome = ask_for_stack(space, NULL, &space->sample);
    checking = false;
    identify_caller(space, (uintptr_t)current_env(), (int64_t[2]){0, 0}, &space->sample);
}

uintptr_t openj9_walk(workspace *space, ucontext_t *context, sonde_sample *sample, bool *again) {
    bool held = openj9_hold((uint32_t)LOAD(pauses.begun) + 1UL);
    uintptr_t thread = LOAD(vm_ended) ? 0 : (uintptr_t)current_env();
    sample->outcome = thread == 0 ? 0 : held ? SONDE_RUNNING : GC_ACTIVE;
    // A walk that fails does so by a second signal.
    if (sample->outcome == SONDE_RUNNING && sample->way == SONDE_ASGCT && !blocks_faults(context) &&
        !space->must_not_fault && !holds(&interpreter, interrupted_frame(context).pc)) {
        walk_java(space, context, sample, thread);
    }
    if (held) {
        openj9_release();
    }
    *again = sample->outcome < 0 || sample->outcome == SONDE_RUNNING || sample->outcome == SONDE_CUT_SHORT;
    space->native_outcome =
        sample->frame_count > 0 ? sample->outcome : walk_stack(space, 0, context, (int)session->depth, sample);
    sample->outcome = sample->outcome == 0 ? space->native_outcome : sample->outcome;
    return thread;
}
