#pragma once

// Bytes from a frame pointer. An interpreted frame's last sp is 0 unless the frame is calling Java.
enum { SAVED_FP = 0, CALLER_SP = 16, ENTRY_WRAPPER = -48 };
enum { INTERPRETER_CALLER_SP = -8, INTERPRETER_LAST_SP = -16, INTERPRETER_METHOD = -24, INTERPRETER_CACHE = -48 };
enum { INTERPRETER_LOCALS = -56, INTERPRETER_BCP = -64, INTERPRETER_FIXED_PART = -72 };

// Whether OpenJ9's compiled code may have no frame here: it is about to return, or to lower the stack pointer.
static inline bool may_lack_frame(uintptr_t pc) {
    uint8_t code[48];
    bool lacks = !read_own_memory(code, pc, sizeof code) || (code[0] | 1) == 0xC3;
    for (size_t i = 2; i < sizeof code; i++) {
        lacks |= code[i - 2] == 0x48 && (code[i - 1] | 2) == 0x83 && code[i] == 0xEC;
    }
    return lacks;
}

static inline uintptr_t interpreter_bcp(const ucontext_t *context) {
    return reg(context, REG_R13);
}

static inline uintptr_t return_address_below(uintptr_t caller_sp) {
    return peek(caller_sp - WORD);
}

// The caller of a frame that ends at sp, with the return address and the saved frame pointer as its last words.
static inline frame caller_at(uintptr_t sp) {
    return (frame){return_address_below(sp), sp, peek(sp - CALLER_SP + SAVED_FP)};
}

// The caller of code that has pushed nothing yet, or has popped it all.
static inline frame caller_of_frameless(const ucontext_t *context, frame callee) {
    return (frame){peek(callee.sp), callee.sp + WORD, callee.fp};
}

// The frame that a signal interrupted, from the context that the kernel pushed.
static inline frame saved_by_signal(uintptr_t context) {
    uintptr_t registers = context + offsetof(ucontext_t, uc_mcontext.gregs);
    return (frame){peek(registers + (uintptr_t)REG_RIP * WORD), peek(registers + (uintptr_t)REG_RSP * WORD),
                   peek(registers + (uintptr_t)REG_RBP * WORD)};
}

// An entry of a procedure linkage table takes 16 bytes, and pushes a word before its last jump.
static inline bool plt_has_pushed(uintptr_t pc) {
    return pc % 16 >= 11;
}

// Without rules for unwinding, nothing shows that native code has no frame.
static inline bool is_undescribed_leaf(frame top, uintptr_t link) {
    return false;
}

enum { MOVING_CALLERS = 8 };

// Adapters, exception stubs and the interpreter's entries and exits take the return address off the stack for a few
// instructions, or move the stack pointer away from it. These are the places where they keep the two.
static inline frame moving_caller(const ucontext_t *context, int which) {
    frame top = interrupted_frame(context);
    uintptr_t pushed = peek(top.sp);
    uintptr_t r13 = reg(context, REG_R13);
    uintptr_t rax = reg(context, REG_RAX);
    uintptr_t rbx = reg(context, REG_RBX);
    const uintptr_t places[MOVING_CALLERS][2] = {{pushed, r13},
                                                 {rax, r13},
                                                 {pushed, rbx},
                                                 {r13, rbx},
                                                 {r13, top.sp},
                                                 {rax, top.sp},
                                                 {reg(context, REG_RDX), top.sp},
                                                 {rbx, top.sp}};
    return (frame){places[which][0], places[which][1], top.fp};
}

static inline bool is_unfinished(frame top) {
    return top.sp <= top.fp && top.sp > top.fp + INTERPRETER_FIXED_PART;
}

// The caller of an interpreted frame that is only partly pushed.
static inline frame caller_of_unfinished(const ucontext_t *context) {
    frame top = interrupted_frame(context);
    frame caller = caller_at(top.fp + CALLER_SP);
    caller.sp = top.sp == top.fp ? reg(context, REG_R13) : peek(top.fp + INTERPRETER_CALLER_SP);
    return caller;
}

// Compiled code keeps the stack aligned to 16 bytes, so a lone return address on top of it shows.
static inline bool may_be_frameless(frame top) {
    return top.sp % STACK_ALIGNMENT == WORD;
}

// Whether compiled code stands between "push rbp" and "sub rsp", or between "add rsp" and "pop rbp".
static inline bool only_frame_pointer_pushed(frame top, bool in_prologue) {
    uint32_t next = (uint32_t)peek(top.pc) & 0xFFFFFF;
    bool builds = next == 0xEC8348 || next == 0xEC8148 || next == 0xEC8B48 || next == 0xE58948;
    return (in_prologue && builds) || (next & 0xFF) == 0x5D;
}

static inline frame caller_at_edge(const ucontext_t *context, code_section section, uintptr_t start) {
    frame top = interrupted_frame(context);
    if (may_be_frameless(top)) {
        return caller_of_frameless(context, top);
    }
    return only_frame_pointer_pushed(top, section == PROLOGUE) ? caller_at(top.sp + CALLER_SP) : (frame){0, 0, 0};
}

// Whether the code that ends here makes a frame of this size: by "sub rsp", before or after it saves the frame pointer.
static inline bool makes_frame(uintptr_t start, uintptr_t end, intptr_t size) {
    for (uintptr_t at = start; at < end; at++) {
        uint64_t code = peek(at);
        intptr_t made = (code & 0x200) != 0 ? (intptr_t)(code >> 24 & 0x7F) : (int32_t)(code >> 24);
        if ((code & 0xFFFDFF) == 0xEC8148 && (made == size - CALLER_SP || made == size - WORD)) {
            return true;
        }
    }
    return false;
}

// Instructions have no fixed length, so what they will pop cannot be counted.
static inline uintptr_t pushed_on_frame(uintptr_t pc) {
    return 0;
}

// How many bytes the next "add rsp" within reach gives back: in a collector's slow path, those of the saved registers.
static inline uintptr_t next_release(uintptr_t pc) {
    enum { REACH = 512 };
    for (uintptr_t at = pc; at < pc + REACH; at++) {
        uint64_t code = peek(at);
        if ((code & 0xFFFDFF) == 0xC48148) {
            return (code & 0x200) != 0 ? code >> 24 & 0x7F : (uint32_t)(code >> 24);
        }
    }
    return 0;
}

// Where the instruction that ends at pc calls to.
static inline uintptr_t call_before(uintptr_t pc) {
    uint64_t code = peek(pc - 8); // its last byte is the instruction's last
    if (code >> 40 == 0xD2FF41 && (peek(pc - 13) & 0xFFFF) == 0xBA49) {
        return peek(pc - 11); // mov r10, target; call r10
    }
    if ((code >> 24 & 0xFF) == 0xE8) {
        return pc + (uintptr_t)(intptr_t)(int32_t)(code >> 32);
    }
    bool by_register = (code >> 48 & 0xF8FF) == 0xD0FF;
    // Without an offset, with one of a byte and of four; each with and without an index; absolute; and relative to the
    // pc.
    bool by_memory = (code >> 48 & 0xF8FF) == 0x10FF || (code >> 40 & 0xFFFF) == 0x14FF ||
                     (code >> 40 & 0xF8FF) == 0x50FF || (code >> 32 & 0xFFFF) == 0x54FF ||
                     (code >> 16 & 0xF8FF) == 0x90FF || (code >> 8 & 0xFFFF) == 0x94FF ||
                     (code >> 8 & 0xFFFFFF) == 0x2514FF || (code >> 16 & 0xFFFF) == 0x15FF;
    return by_register || by_memory ? UNKNOWN_TARGET : NO_CALL;
}

// Where the code at this address goes on: the target of a jump there, or else the address itself.
static inline uintptr_t after_jump(uintptr_t pc) {
    enum { NEAR_JUMP = 0xE9, SHORT_JUMP = 0xEB };
    if (peek8(pc) == NEAR_JUMP) {
        return pc + 5 + (int32_t)peek32(pc + 1);
    }
    return peek8(pc) == SHORT_JUMP ? pc + 2 + (int8_t)peek8(pc + 1) : pc;
}
