// A thread keeps its stack for life, since a signal can come after its clock is closed. Then another thread gets it.
#include "os/signal_stacks.h"

#include <sys/mman.h>

// The odd size tells these stacks, another copy of Sonde's too, from those of the program.
enum { STACK_SIZE = (1 << 17) - 48, MAX_STACKS = 1 << 16, CHECKED_AT_ONCE = 4 };

static struct {
    pid_t owner; // 0 until the memory is there
    void *memory;
} stacks[MAX_STACKS];
static unsigned stack_count;
static unsigned next_checked;
static bool in_use;

void use_signal_stacks(void) {
    STORE(in_use, true);
}

static bool has_ended(pid_t thread) {
    return syscall(SYS_tgkill, getpid(), thread, 0) != 0 && errno == ESRCH;
}

static void *reuse_stack(pid_t self) {
    int64_t count = min(LOAD(stack_count), MAX_STACKS);
    for (int i = 0; i < min(count, CHECKED_AT_ONCE); i++) {
        int64_t index = ADD(next_checked, 1) % count;
        pid_t owner = LOAD(stacks[index].owner);
        if (owner != 0 && has_ended(owner) && REPLACE(stacks[index].owner, owner, self)) {
            return stacks[index].memory;
        }
    }
    return NULL;
}

// By system call, since this may be in the handler and an allocator may stand in for mmap.
static void *map_stack(pid_t self) {
    if (LOAD(stack_count) >= MAX_STACKS) {
        return NULL;
    }
    long flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK;
    void *memory = (void *)syscall(SYS_mmap, NULL, (size_t)STACK_SIZE, PROT_READ | PROT_WRITE, flags, -1L, 0L);
    if (memory == MAP_FAILED) {
        return NULL;
    }
    unsigned index = ADD(stack_count, 1);
    if (index < MAX_STACKS) {
        stacks[index].memory = memory;
        STORE(stacks[index].owner, self);
    }
    return memory;
}

// Returns whether it has changed what it was given.
static bool fill_if_empty(stack_t *stack) {
    if (stack->ss_size != 0) {
        return false;
    }
    pid_t self = current_tid();
    void *memory = reuse_stack(self);
    if (memory == NULL) {
        memory = map_stack(self);
    }
    if (memory == NULL) {
        return false;
    }
    *stack = (stack_t){.ss_sp = memory, .ss_size = STACK_SIZE};
    return true;
}

void install_signal_stack(void) {
    stack_t stack;
    if (LOAD(in_use) && sigaltstack(NULL, &stack) == 0 && fill_if_empty(&stack)) {
        sigaltstack(&stack, NULL);
    }
}

// The kernel restores the alternate stack from the context, and would undo a call of sigaltstack.
void install_signal_stack_on_return(ucontext_t *context) {
    if (LOAD(in_use)) {
        fill_if_empty(&context->uc_stack);
    }
}

bool is_on_signal_stack(const ucontext_t *context) {
    return context->uc_stack.ss_size == STACK_SIZE;
}
