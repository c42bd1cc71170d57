#pragma once

enum { ABSOLUTE_RELOCATION = R_X86_64_64 };
enum { WORD = 8, STACK_ALIGNMENT = 16 };

// DWARF's numbers for rbp, rsp and the return address.
enum { DWARF_FP = 6, DWARF_SP = 7, DWARF_RETURN_ADDRESS = 16 };
enum { HAS_LINK_REGISTER = false };

// How the linker gives the CFA in a procedure linkage table: rsp + 8, rip, 15, and, 11, ge, 3, shl, plus.
static const unsigned char PLT_EXPRESSION[] = {0x77, 0x08, 0x80, 0x00, 0x3F, 0x1A, 0x3B, 0x2A, 0x33, 0x24, 0x22};

static inline bool is_user_address(uintptr_t address) {
    return address >= 4096 && address >> 47 == 0;
}

// HotSpot's SafeFetch32 and SafeFetchN, each a load and then the place where its fault handler resumes.
static const unsigned char SAFE_FETCH_CODE[] = {0x8B, 0x07, 0xC3, 0x89, 0xF0, 0xC3, 0x48,
                                                0x8B, 0x07, 0xC3, 0x48, 0x89, 0xF0, 0xC3};
enum { SAFE_FETCH_ENTRY = 6 };

static inline fetch_function callable_fetch(uintptr_t entry) {
    return (fetch_function)entry;
}

static inline uintptr_t reg(const ucontext_t *context, int name) {
    return (uintptr_t)context->uc_mcontext.gregs[name];
}

static inline frame interrupted_frame(const ucontext_t *context) {
    return (frame){reg(context, REG_RIP), reg(context, REG_RSP), reg(context, REG_RBP)};
}

static inline uintptr_t link_register(const ucontext_t *context) {
    return 0;
}

static inline uintptr_t without_signature(uintptr_t return_address) {
    return return_address;
}

// Fills in what a signal would, were it to come here.
__attribute__((always_inline)) static inline void capture_context(ucontext_t *context) {
    greg_t *registers = context->uc_mcontext.gregs;
    __asm__ volatile("lea (%%rip), %0; mov %%rsp, %1; mov %%rbp, %2"
                     : "=r"(registers[REG_RIP]), "=r"(registers[REG_RSP]), "=r"(registers[REG_RBP]));
}

__attribute__((naked, unused)) static void call_on_stack(void *argument, void (*function)(void *), void *top) {
    __asm__("push %rbp; mov %rsp, %rbp; mov %rdx, %rsp; call *%rsi; leave; ret");
}

// The address that a "lea register, [rip + distance]" at this place in readable code loads, or 0.
static inline uintptr_t address_loaded_by(uintptr_t function, uintptr_t place) {
    const uint8_t *code = (const uint8_t *)place;
    int32_t distance = 0;
    __builtin_memcpy(&distance, code + 3, sizeof distance);
    bool is_lea = (code[0] & 0xFB) == 0x48 && code[1] == 0x8D && (code[2] & 0xC7) == 5;
    return is_lea ? (uintptr_t)(code + 7 + distance) : 0;
}

// A pointer of generational ZGC has one of four bits set to say which relocations it has seen. The address is above it.
enum { Z_FIRST_REMAP_BIT = 12, Z_REMEMBERED = 0x30 };

// Which of the four it is, or 4 for none.
static inline int z_remap_count(uintptr_t pointer) {
    return __builtin_ctzl(pointer >> Z_FIRST_REMAP_BIT | 16);
}

static inline uintptr_t z_uncolour(uintptr_t pointer) {
    return pointer >> (Z_FIRST_REMAP_BIT + 1 + z_remap_count(pointer));
}
