// Linked into a copy of the core with --wrap=walk_stack. In each real signal it walks many forged stacks.
//
// The thread's real stack stays as it is, since the collector may be reading it. Every read of the walker's goes
// through safe_fetch, so the forgery is laid over memory there.
#include "arch/frames.h"
#include "hotspot/code_cache.h"
#include "hotspot/threads.h"
#include "hotspot/walker.h"
#include "jvm/identity.h"
#include "records.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { WALKS_PER_SIGNAL = 64, CHANGES = 4, KEPT_PCS = 1024, NEAR = 1024, GUARD_FRAMES = 8, MAX_READS = 20000000 };
enum { RANDOM_STACK, FEW_WORDS, OTHER_PC, ANY_MEMORY, MODES };
enum { INTERPRETER, COMPILED, STUB, NATIVE, PLACES };

int __real_walk_stack(workspace *space, uintptr_t thread, const ucontext_t *context, int limit, sonde_sample *sample);

static pthread_t forger;
static uintptr_t (*real_fetch)(uintptr_t address, uintptr_t otherwise);
static uint64_t seed = 1;
static uintptr_t real_pcs[KEPT_PCS];
static int64_t walks, most_reads, outcomes[RING_FULL + 1], starts[PLACES];

static struct {
    bool active;
    int mode;
    uint64_t salt;
    frame real;
    uintptr_t stack_base;
    uintptr_t changed[CHANGES];
    int64_t reads;
    ucontext_t context;
} forgery;

static void require(bool holds, const char *fault) {
    if (holds) return;
    fprintf(stderr, "FAULT: %s, in walk %ld of mode %d\n", fault, walks, forgery.mode);
    _exit(1);
}

static uint64_t draw(void) {
    return mix(mix(0, ++seed), 1);
}

static uintptr_t code_address(uint64_t dice) {
    uint64_t any = dice >> 16;
    uintptr_t heap = real_fetch(vm.code_heaps_at + (dice >> 8) % vm.code_heap_count * WORD, 0);
    uintptr_t low = real_fetch(heap + vm.heap_low, 0);
    switch (dice % 8) {
    case 0:
        return vm.interpreter_low_at + any % (vm.interpreter_high_at - vm.interpreter_low_at);
    case 1:
    case 2:
        return low + any % (real_fetch(heap + vm.heap_high, 0) - low + 1);
    case 3:
        return vm.call_return_at + (any % 2 == 0 ? 0 : any % 512 - 256);
    case 4:
        return real_pcs[any % KEPT_PCS] + (dice >> 40) % 128 - 64;
    default:
        return real_pcs[any % KEPT_PCS];
    }
}

// Wholly random bits are refused at once, so most words look like what a stack holds.
static uintptr_t forged_word(uint64_t dice, uintptr_t old) {
    uint64_t any = mix(dice, 2);
    uintptr_t near = forgery.real.sp + any % (NEAR / WORD) * WORD;
    switch (dice % 16) {
    case 0:
        return any;
    case 1:
        return any % 8 == 0 ? any >> 17 : any % 64 - 32;
    case 2:
        return old ^ (uintptr_t)1 << any % 64;
    case 3:
        return old + (any % 17 - 8) * WORD;
    case 4: // as far as the stack's guard pages
        return forgery.stack_base - any % (1100 << 10);
    case 5:
    case 6:
    case 7:
        return near;
    case 8:
    case 9:
        return real_fetch(near, 0);
    default:
        return code_address(any);
    }
}

static uintptr_t forged_fetch(uintptr_t address, uintptr_t otherwise) {
    uintptr_t word = real_fetch(address, otherwise);
    if (LOAD(forger) != pthread_self() || !forgery.active) return word;
    require(++forgery.reads < MAX_READS, "a walk does not end");
    uint64_t dice = mix(mix(forgery.salt, address), 1);
    bool changed = forgery.mode == RANDOM_STACK ? forgery.stack_base - address < 1 << 20
                                                : forgery.mode == ANY_MEMORY && (dice >> 32) % 64 == 0;
    for (int i = 0; i < CHANGES; i++) changed |= address == forgery.changed[i];
    return changed ? forged_word(dice, word) : word;
}

static void forge(const ucontext_t *real) {
    greg_t *registers = forgery.context.uc_mcontext.gregs;
    forgery.context.uc_mcontext = real->uc_mcontext;
    forgery.mode = (int)(draw() % MODES);
    forgery.salt = draw();
    forgery.reads = 0;
    for (int i = 0; i < CHANGES; i++) {
        forgery.changed[i] = forgery.mode == FEW_WORDS ? forgery.real.sp + draw() % (NEAR / WORD >> i) * WORD : 0;
    }
    for (int i = 0; i <= REG_RIP; i++) {
        if (draw() % (forgery.mode == RANDOM_STACK ? 2 : 16) == 0) registers[i] = forged_word(draw(), registers[i]);
    }
    if (forgery.mode == OTHER_PC || (forgery.mode == RANDOM_STACK && draw() % 4 != 0)) {
        registers[REG_RIP] = code_address(draw());
    }
    uintptr_t pc = registers[REG_RIP];
    uintptr_t blob = find_blob(pc);
    starts[in_interpreter(pc) ? INTERPRETER : blob == 0 ? NATIVE : is_nmethod(blob) ? COMPILED : STUB]++;
}

static int forged_walk(workspace *space, uintptr_t thread, const ucontext_t *real, int limit, sonde_sample *sample) {
    static ASGCT_CallFrame guard[GUARD_FRAMES];
    memset(guard, 0xA5, sizeof guard);
    memcpy(&space->frames[limit], guard, sizeof guard);
    forge(real);
    forgery.active = true;
    int outcome = __real_walk_stack(space, thread, draw() % 16 == 0 ? NULL : &forgery.context, limit, sample);
    sonde_sample identity = *sample;
    identify_caller(space, thread == 0 ? 0 : thread_object(thread), heap_epoch(), (int64_t[2]){0, 0}, &identity);
    forgery.active = false;
    require(memcmp(&space->frames[limit], guard, sizeof guard) == 0, "a write beyond the frames");
    require(sample->frame_count >= 0 && sample->frame_count <= limit, "a count beyond the frames");
    require(identity.identity_size >= 0 && identity.identity_size <= IDENTITY_SIZE, "a write beyond the identity");
    require(outcome == RING_FULL || (outcome >= SONDE_WHOLE && outcome <= SONDE_UNSTARTED), "no known outcome");
    most_reads = forgery.reads > most_reads ? forgery.reads : most_reads;
    outcomes[outcome]++;
    ADD(walks, 1);
    return outcome;
}

static void observe(uintptr_t thread, const ucontext_t *context) {
    if (safe_fetch != forged_fetch) {
        real_fetch = safe_fetch;
        STORE(safe_fetch, forged_fetch);
    }
    forgery.real = interrupted_frame(context);
    forgery.stack_base = peek(thread + vm.thread_stack_base);
    real_pcs[draw() % KEPT_PCS] = forgery.real.pc;
    for (uintptr_t at = forgery.real.sp; at < forgery.real.sp + NEAR; at += WORD) {
        if (in_code_cache(peek(at))) real_pcs[draw() % KEPT_PCS] = peek(at);
    }
}

int __wrap_walk_stack(workspace *space, uintptr_t thread, const ucontext_t *context, int limit, sonde_sample *sample) {
    if (context == NULL || thread == 0 || !REPLACE(forger, 0, pthread_self())) {
        return __real_walk_stack(space, thread, context, limit, sample);
    }
    observe(thread, context);
    for (int i = 0; i < WALKS_PER_SIGNAL; i++) {
        sonde_sample scrap = {.engine = SONDE_WALKER};
        forged_walk(space, draw() % 32 == 0 ? 0 : thread, context, draw() % 4 == 0 ? 1 + draw() % 8 : limit, &scrap);
    }
    // Half of the samples are forged too, so that Java meets what such walks write.
    int outcome = (draw() % 2 == 0 ? forged_walk : __real_walk_stack)(space, thread, context, limit, sample);
    STORE(forger, 0);
    return outcome;
}

#pragma GCC visibility push(default)

int64_t fuzz_seed(int64_t value) {
    return (int64_t)(seed = (uint64_t)value << 40);
}

int64_t fuzz_walks(int64_t unused) {
    return unused + LOAD(walks);
}

int64_t fuzz_starts(int64_t place) {
    return starts[place];
}

int64_t fuzz_outcomes(int64_t outcome) {
    return outcomes[outcome];
}

int64_t fuzz_most_reads(int64_t unused) {
    return unused + most_reads;
}
