#include "openj9/pauses.h"

static struct { int64_t going_on, begun; } pauses;

static int64_t resumed;
static int holders;
static bool vm_ended;

bool hold_collections(uint64_t epoch) {
    ADD(holders, 1);
    bool held = ADD(pauses.going_on, 0) == 0 && (uint32_t)pauses.begun + 1UL == epoch;
    if (!held) {
        release_collections();
    }
    return held;
}

void release_collections(void) {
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
    STORE(resumed, now());
    if (LOAD(pauses.going_on) > 0) {
        ADD(pauses.going_on, -1);
    }
}

static void JNICALL vm_ends(jvmtiEnv *tool, JNIEnv *env) {
    STORE(vm_ended, true);
    pause_begins(tool);
}

bool watch_pauses(jvmtiEnv *tool) {
    static const jvmtiEvent EVENTS[] = {JVMTI_EVENT_GARBAGE_COLLECTION_FINISH, JVMTI_EVENT_GARBAGE_COLLECTION_START,
                                        JVMTI_EVENT_VM_DEATH};
    jvmtiEventCallbacks callbacks = {
        .GarbageCollectionStart = pause_begins, .GarbageCollectionFinish = pause_ends, .VMDeath = vm_ends};
    JVMTI(AddCapabilities, &(jvmtiCapabilities){.can_generate_garbage_collection_events = 1});
    bool watched = JVMTI(SetEventCallbacks, &callbacks, sizeof callbacks) == 0;
    for (size_t i = 0; watched && i < sizeof EVENTS / sizeof *EVENTS; i++) {
        watched = JVMTI(SetEventNotificationMode, JVMTI_ENABLE, EVENTS[i], NULL) == 0;
    }
    return watched;
}

void describe_pauses(sonde_vm *layout) {
    layout->collecting_at = (int64_t)&pauses.going_on;
    layout->collections_at = (int64_t)&pauses.begun;
}

int64_t last_resumed(void) {
    return LOAD(resumed);
}

bool vm_has_ended(void) {
    return LOAD(vm_ended);
}
