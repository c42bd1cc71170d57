// All in which the VMs differ. hotspot/ and openj9/ each fill in one of these, and attach.c chooses.
#pragma once

#include "jvm/jni.h"
#include "jvm/observer.h"
#include "os/thread_clock.h"

// A thread that a signal has stopped, and the workspace whose sample is to be of it.
typedef struct {
    workspace *space;
    thread_clock *clock;
    ucontext_t *context;
} interruption;

typedef struct {
    // On the thread that attaches. Returns whether the core can serve this VM.
    bool (*attach)(JNIEnv *env);
    // Has the VM's new threads open their own clocks.
    void (*hook_threads)(void);

    // In the handler: fills in the sample's frames and identity.
    void (*sample_interrupted)(void *interruption);
    // In the handler: publishes that sample, now or later, and returns the workspace.
    void (*finish_sample)(workspace *space);
    // Fills in the workspace's sample for the calling thread, from its last Java frame; for a check, from here.
    void (*sample_caller)(workspace *space);
    // Writes what sonde_describe must after the record, or returns false.
    bool (*describe)(sonde_method *record, int64_t method_id);

    // Before the wait for a tick.
    void (*prepare_tick)(observer *o);
    // At a tick. Returns true if it is complete, and false if it needs the threads that Java chooses next.
    bool (*begin_tick)(observer *o);
    void (*complete_tick)(observer *o);
    // Observes the threads of tasks at once.
    void (*check_observer)(observer *o);

    // The VM now samples allocations at this interval, or at none for 0.
    void (*allocation_interval_set)(int64_t bytes);
    // On the allocating thread. Returns what an allocation stands for if it is the first of a thread from before the
    // start, else 0. With a size of 0, the thread is only taken to be sampled from now on.
    int64_t (*first_allocation)(int64_t size);
    int64_t (*bytes_before_sampling)(bool carriers_only);
} vm_operations;

extern const vm_operations *running_vm;
