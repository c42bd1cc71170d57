// The few instructions by which generated code calls, jumps, and makes and removes its frames.
#pragma once

static inline uint32_t instruction_at(uintptr_t pc) {
    return peek32(pc);
}

static inline unsigned target_register(uint32_t instruction) {
    return instruction & 31;
}

static inline unsigned base_register(uint32_t instruction) {
    return instruction >> 5 & 31;
}

// ---- Calls and jumps ----

static inline bool is_bl(uint32_t instruction) {
    return instruction >> 26 == 0x25;
}

static inline bool is_b(uint32_t instruction) {
    return instruction >> 26 == 0x05;
}

static inline uintptr_t target_of_branch(uintptr_t pc, uint32_t b_or_bl) {
    return pc + signed_field(b_or_bl, 0, 26) * INSTRUCTION;
}

static inline bool is_blr(uint32_t instruction) {
    return (instruction & 0xFFFFFC1F) == 0xD63F0000;
}

static inline bool is_br(uint32_t instruction) {
    return (instruction & 0xFFFFFC1F) == 0xD61F0000;
}

static inline bool is_ret(uint32_t instruction) {
    return (instruction & 0xFFFFFC1F) == 0xD65F0000;
}

// Whether the next instruction is reached only from elsewhere.
static inline bool ends_block(uint32_t instruction) {
    return is_b(instruction) || is_br(instruction) || is_ret(instruction);
}

// The address that the instructions before this one have put in a register: by ADRP and ADD, or by MOVZ and MOVKs. Or
// 0.
static inline uintptr_t constant_before(uintptr_t pc, unsigned number) {
    enum { MOVZ = 0x1A5, MOVK = 0x1E5, MOVES = 3 };
    uint32_t last = instruction_at(pc - INSTRUCTION);
    uint32_t first = instruction_at(pc - (uintptr_t)2 * INSTRUCTION);
    if (is_add_immediate(last) && target_register(last) == number && is_adrp(first)) {
        return page_of_adrp(pc - (uintptr_t)2 * INSTRUCTION, first) + immediate_of(last);
    }
    uintptr_t value = 0;
    for (uintptr_t back = 1; back <= MOVES; back++) {
        uint32_t move = instruction_at(pc - back * INSTRUCTION);
        if (target_register(move) != number || (move >> 23 != MOVZ && move >> 23 != MOVK)) {
            break;
        }
        value |= (uintptr_t)(move >> 5 & 0xFFFF) << (move >> 21 & 3) * 16;
        if (move >> 23 == MOVZ) {
            return value;
        }
    }
    return 0;
}

// A call to far code goes by way of a jump through the word that follows it.
static inline uintptr_t past_trampoline(uintptr_t target) {
    static const uint32_t LOAD_X8_FROM_8_ON = 0x58000048;
    bool is_one = instruction_at(target) == LOAD_X8_FROM_8_ON && is_br(instruction_at(target + INSTRUCTION));
    return is_one ? peek(target + (uintptr_t)2 * INSTRUCTION) : target;
}

// ---- Frames ----

// STP and LDP of the frame pointer and the link register, at the stack pointer.
static inline bool pushes_link(uint32_t instruction) {
    return (instruction & 0xFFC07FFF) == 0xA9807BFD;
}

static inline bool stores_link(uint32_t instruction) {
    return (instruction & 0xFFC07FFF) == 0xA9007BFD;
}

static inline bool pops_link(uint32_t instruction) {
    return (instruction & 0xFFC07FFF) == 0xA8C07BFD;
}

static inline bool loads_link(uint32_t instruction) {
    return (instruction & 0xFFC07FFF) == 0xA9407BFD;
}

static inline int64_t offset_of_pair(uint32_t instruction) {
    return signed_field(instruction, 15, 7) * WORD;
}

// SUB and ADD of a number, from and to the stack pointer.
static inline bool lowers_sp(uint32_t instruction) {
    return (instruction & 0xFF8003FF) == 0xD10003FF;
}

static inline bool raises_sp(uint32_t instruction) {
    return (instruction & 0xFF8003FF) == 0x910003FF;
}

// How many bytes the instruction gives back to the stack, or with a negative number takes.
static inline int64_t change_of_sp(uint32_t instruction) {
    if (raises_sp(instruction) || lowers_sp(instruction)) {
        return raises_sp(instruction) ? (int64_t)immediate_of(instruction) : -(int64_t)immediate_of(instruction);
    }
    if (base_register(instruction) != SP) {
        return 0;
    }
    // A pair that writes its address back: of X or D registers, or of Q registers.
    if ((instruction & 0xFE800000) == 0xA8800000 || (instruction & 0xFE800000) == 0x6C800000) {
        return offset_of_pair(instruction);
    }
    if ((instruction & 0xFE800000) == 0xAC800000) {
        return 2 * offset_of_pair(instruction);
    }
    // One register that does.
    if ((instruction & 0x3B200400) == 0x38000400) {
        return signed_field(instruction, 12, 9);
    }
    // LD1 of four vectors, of 8 or 16 bytes each.
    if ((instruction & 0xBFFFF000) == 0x0CDF2000) {
        return (instruction >> 30 & 1) != 0 ? 64 : 32;
    }
    return 0;
}
