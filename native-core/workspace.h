#pragma once

#include "os/link_map.h"
#include "os/unwind_rule.h"

enum { CACHED_FRAMES = 6, CACHED_CALLS = 1024, CACHED_RULES = 2048, CACHED_SEGMENTS = 8, IDENTITY_SIZE = 4096 };

// What a return address in compiled code decoded to.
typedef struct {
    uintptr_t pc, nmethod;
    uint64_t stamp; // that method's id, and the generation of names
    int32_t frame_bytes;
    int16_t count;
    bool has_scope;
    bool is_guess;
    ASGCT_CallFrame frames[CACHED_FRAMES];
} cached_call;

// The rule for one pc in native code.
typedef struct {
    uint64_t key;
    unwind_rule rule;
} cached_rule;

// The segments that walks have met last.
typedef struct {
    code_segment segments[CACHED_SEGMENTS];
    uint64_t unloadings;
    unsigned next;
} cached_segments;

// The memory for one walk at a time.
typedef struct {
    cached_call calls[CACHED_CALLS];
    uint8_t identity[IDENTITY_SIZE];
    cached_rule rules[CACHED_RULES];
    cached_segments libraries;
    ASGCT_CallFrame frames[SONDE_MAX_DEPTH + 1];
    sonde_sample sample;
    int64_t cpu_time;    // its thread's, when the sample was put off
    int native_outcome;  // of the walk whose frames stand in until the sample is taken again
    bool must_not_fault; // while its stack is in use
    _Alignas(16) uint8_t stack[1 << 17];
} workspace;

// NULL if all are in use.
workspace *borrow_workspace(void);
void return_workspace(const workspace *space);
const workspace *workspace_holding(const void *address);
