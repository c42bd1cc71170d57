#pragma once

#include "arch/aarch64/instructions.h"

// Bytes from a frame pointer. An interpreted frame's last sp is 0 unless the frame is calling Java.
enum { SAVED_FP = 0, CALLER_SP = 16, ENTRY_WRAPPER = -64 };
enum { INTERPRETER_CALLER_SP = -8, INTERPRETER_LAST_SP = -16, INTERPRETER_METHOD = -24, INTERPRETER_CACHE = -56 };
enum { INTERPRETER_LOCALS = -64, INTERPRETER_BCP = -72, INTERPRETER_FIXED_PART = -80 };

// HotSpot's uses of registers.
enum { EXCEPTION_PC = 3, SCRATCH_2 = 9, SENDER_SP = 19, EXPRESSION_SP = 20, BYTECODE_POINTER = 22 };

// The core does not serve OpenJ9 on this processor.
static inline bool may_lack_frame(uintptr_t pc) {
    return true;
}

static inline uintptr_t interpreter_bcp(const ucontext_t *context) {
    return reg(context, BYTECODE_POINTER);
}

static inline uintptr_t return_address_below(uintptr_t caller_sp) {
    return without_signature(peek(caller_sp - WORD));
}

// The caller of a frame that ends at sp, with the return address and the saved frame pointer as its last words.
static inline frame caller_at(uintptr_t sp) {
    return (frame){return_address_below(sp), sp, peek(sp - CALLER_SP + SAVED_FP)};
}

// The caller of code that has pushed nothing yet, or has popped it all. Only the innermost frame can be like that.
static inline frame caller_of_frameless(const ucontext_t *context, frame callee) {
    bool is_innermost = context != NULL && interrupted_frame(context).pc == callee.pc;
    return (frame){is_innermost ? link_register(context) : 0, callee.sp, callee.fp};
}

// Nothing shows it: any code may still have its return address in the link register.
static inline bool may_be_frameless(frame top) {
    return true;
}

// The frame that a signal interrupted, from the context that the kernel pushed after the signal's information.
static inline frame saved_by_signal(uintptr_t sp) {
    uintptr_t machine = sp + sizeof(siginfo_t) + offsetof(ucontext_t, uc_mcontext);
    return (frame){peek(machine + offsetof(mcontext_t, pc)), peek(machine + offsetof(mcontext_t, sp)),
                   peek(machine + offsetof(mcontext_t, regs) + (uintptr_t)FP * WORD)};
}

static inline bool plt_has_pushed(uintptr_t pc) {
    return false;
}

// An entry of a procedure linkage table soon ends in a jump through x17.
static inline bool is_in_plt(uintptr_t pc) {
    enum { REACH = 6, PLT_TARGET = 17 };
    for (uintptr_t at = pc; at < pc + (uintptr_t)REACH * INSTRUCTION; at += INSTRUCTION) {
        if (ends_block(instruction_at(at))) {
            return is_br(instruction_at(at)) && base_register(instruction_at(at)) == PLT_TARGET;
        }
    }
    return false;
}

// For innermost native code without rules for unwinding: a procedure linkage table, or assembly such as HotSpot's
// copying. That has no frame if the last call led to just before it, and its return address has not been saved.
static inline bool is_undescribed_leaf(frame top, uintptr_t link) {
    enum { LONGEST_LEAF = 4096 };
    uint32_t call = instruction_at(link - INSTRUCTION);
    bool was_called = is_bl(call) && top.pc - target_of_branch(link - INSTRUCTION, call) < LONGEST_LEAF;
    return is_in_plt(top.pc) || (was_called && return_address_below(top.fp + CALLER_SP) != link);
}

enum { MOVING_CALLERS = 5 };

// Adapters, exception stubs and the interpreter's entries and exits move the stack pointer away from the caller's.
// These are the places where they keep that, and the return address.
static inline frame moving_caller(const ucontext_t *context, int which) {
    frame top = interrupted_frame(context);
    uintptr_t link = link_register(context);
    const uintptr_t places[MOVING_CALLERS][2] = {{link, reg(context, SENDER_SP)},
                                                 {link, top.sp},
                                                 {link, reg(context, SCRATCH_2)},
                                                 {link, reg(context, EXPRESSION_SP)},
                                                 {reg(context, EXCEPTION_PC), top.sp}};
    return (frame){places[which][0], places[which][1], top.fp};
}

// The interpreter makes room for a frame's fixed part at once, and lowers the stack pointer further when that is full.
// For a native method, that part is two words longer at the caller's end.
static inline bool is_unfinished(frame top) {
    return top.sp == top.fp + INTERPRETER_FIXED_PART;
}

static inline frame caller_of_unfinished(const ucontext_t *context) {
    frame caller = caller_at(interrupted_frame(context).fp + CALLER_SP);
    caller.sp = max((int64_t)caller.sp, (int64_t)reg(context, SENDER_SP));
    return caller;
}

// Whether the code from pc on saves the link register before it calls or jumps.
static inline bool is_before_frame(uintptr_t pc) {
    enum { REACH = 12 };
    for (uintptr_t at = pc; at < pc + (uintptr_t)REACH * INSTRUCTION; at += INSTRUCTION) {
        uint32_t next = instruction_at(at);
        if (pushes_link(next) || (lowers_sp(next) && stores_link(instruction_at(at + INSTRUCTION)))) {
            return true;
        }
        if (ends_block(next) || is_bl(next) || is_blr(next)) {
            break;
        }
    }
    return false;
}

// Whether the code that leads straight to pc has removed its frame.
static inline bool is_after_frame(uintptr_t pc) {
    enum { REACH = 10 };
    for (uintptr_t at = pc - INSTRUCTION; at >= pc - (uintptr_t)REACH * INSTRUCTION; at -= INSTRUCTION) {
        uint32_t last = instruction_at(at);
        if (pops_link(last) || (raises_sp(last) && loads_link(instruction_at(at - INSTRUCTION)))) {
            return true;
        }
        if (ends_block(last) || is_bl(last) || is_blr(last)) {
            break;
        }
    }
    return false;
}

static inline bool has_saved_link(uintptr_t start, uintptr_t pc) {
    for (uintptr_t at = start; at < pc; at += INSTRUCTION) {
        if (pushes_link(instruction_at(at)) || stores_link(instruction_at(at))) {
            return true;
        }
    }
    return false;
}

// A small frame is made by SUB and STP, and removed by LDP and ADD. A large one is made by a pushing STP and SUB, and
// removed by ADD and a popping LDP.
static inline frame caller_at_edge(const ucontext_t *context, code_section section, uintptr_t start) {
    frame top = interrupted_frame(context);
    frame frameless = caller_of_frameless(context, top);
    uint32_t next = instruction_at(top.pc);
    uint32_t last = instruction_at(top.pc - INSTRUCTION);
    if (stores_link(next) && lowers_sp(last)) {
        return (frame){frameless.pc, top.sp + immediate_of(last), top.fp};
    }
    if (raises_sp(next) && loads_link(last)) {
        return (frame){frameless.pc, top.sp + immediate_of(next), top.fp};
    }
    if (pops_link(next) || pushes_link(last) || (lowers_sp(next) && pushes_link(instruction_at(top.pc - 8)))) {
        return caller_at(top.sp + CALLER_SP);
    }
    bool lacks_frame = section == STUBS || (section == PROLOGUE && !has_saved_link(start, top.pc)) ||
                       is_before_frame(top.pc) || is_after_frame(top.pc);
    return lacks_frame ? frameless : (frame){0, 0, 0};
}

// Whether the code that ends here makes a frame of this size.
static inline bool makes_frame(uintptr_t start, uintptr_t end, intptr_t size) {
    for (uintptr_t at = start; at < end; at += INSTRUCTION) {
        uint32_t next = instruction_at(at);
        intptr_t pushed = pushes_link(instruction_at(at - INSTRUCTION)) ? CALLER_SP : 0;
        if (lowers_sp(next) && (intptr_t)immediate_of(next) + pushed == size) {
            return true;
        }
    }
    return false;
}

// What a slow path or a stub has pushed on its frame: all that it gives back before it jumps, returns or removes that.
static inline uintptr_t pushed_on_frame(uintptr_t pc) {
    enum { REACH = 48 };
    int64_t bytes = 0;
    for (uintptr_t at = pc; at < pc + (uintptr_t)REACH * INSTRUCTION; at += INSTRUCTION) {
        uint32_t next = instruction_at(at);
        bool removes_frame =
            loads_link(next) || pops_link(next) || (raises_sp(next) && pops_link(instruction_at(at + INSTRUCTION)));
        if (ends_block(next) || removes_frame) {
            break;
        }
        bytes += change_of_sp(next);
    }
    return max(bytes, 0);
}

// pushed_on_frame has counted them.
static inline uintptr_t next_release(uintptr_t pc) {
    return 0;
}

// Where the instruction that ends at pc calls to.
static inline uintptr_t call_before(uintptr_t pc) {
    uintptr_t call = pc - INSTRUCTION;
    uint32_t instruction = pc % INSTRUCTION == 0 ? instruction_at(call) : 0;
    if (is_bl(instruction)) {
        return past_trampoline(target_of_branch(call, instruction));
    }
    uintptr_t target = is_blr(instruction) ? constant_before(call, base_register(instruction)) : 0;
    if (target != 0) {
        return target;
    }
    return is_blr(instruction) ? UNKNOWN_TARGET : NO_CALL;
}

// Where the code at this address goes on: the target of a jump there, or else the address itself.
static inline uintptr_t after_jump(uintptr_t pc) {
    return is_b(instruction_at(pc)) ? target_of_branch(pc, instruction_at(pc)) : pc;
}
