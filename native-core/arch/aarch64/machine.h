#pragma once

#include <sys/auxv.h>

enum { ABSOLUTE_RELOCATION = R_AARCH64_ABS64 };
enum { WORD = 8, STACK_ALIGNMENT = 16, INSTRUCTION = 4 };

enum { FP = 29, LR = 30, SP = 31 };
enum { DWARF_FP = FP, DWARF_SP = SP, DWARF_RETURN_ADDRESS = LR };
enum { HAS_LINK_REGISTER = true };

// No linker describes a procedure linkage table by an expression here, and none begins with 0.
static const unsigned char PLT_EXPRESSION[] = {0};

// The kernel gives out higher addresses only to a program that asks for them.
static inline bool is_user_address(uintptr_t address) {
    return address >= 4096 && address >> 48 == 0;
}

// A return address may be signed in the bits that the kernel does not use. This hint, XPACLRI, clears them, and does
// nothing on a processor that cannot sign.
static inline uintptr_t without_signature(uintptr_t return_address) {
    register uintptr_t link __asm__("x30") = return_address;
    __asm__("hint #7" : "+r"(link));
    return link;
}

// HotSpot's SafeFetch32 and SafeFetchN, each a load, a return, and then the place where its fault handler resumes.
static const uint32_t SAFE_FETCH_CODE[] = {0xB9400000, 0xD65F03C0, 0xAA0103E0, 0xD65F03C0,
                                           0xF9400000, 0xD65F03C0, 0xAA0103E0, 0xD65F03C0};
enum { SAFE_FETCH_ENTRY = 4 * INSTRUCTION };

__attribute__((unused)) static uintptr_t safe_fetch_entry;

static inline uintptr_t fetch_by_return(uintptr_t address, uintptr_t otherwise) {
    register uintptr_t first __asm__("x0") = address;
    register uintptr_t second __asm__("x1") = otherwise;
    register uintptr_t entry __asm__("x2") = safe_fetch_entry;
    __asm__ volatile("adr x30, 1f; ret x2; 1:" : "+r"(first) : "r"(second), "r"(entry) : "x30", "memory");
    return first;
}

// SafeFetch has no landing pad, so a call through a pointer is fatal where the processor identifies branch targets
// (BTI). A return may go anywhere.
static inline fetch_function callable_fetch(uintptr_t entry) {
    enum { HAS_BTI = 1 << 17 };
    safe_fetch_entry = entry;
    return (getauxval(AT_HWCAP2) & HAS_BTI) != 0 ? fetch_by_return : (fetch_function)entry;
}

static inline uintptr_t reg(const ucontext_t *context, int number) {
    return context->uc_mcontext.regs[number];
}

static inline frame interrupted_frame(const ucontext_t *context) {
    return (frame){context->uc_mcontext.pc, context->uc_mcontext.sp, reg(context, FP)};
}

static inline uintptr_t link_register(const ucontext_t *context) {
    return without_signature(reg(context, LR));
}

// Fills in what a signal would, were it to come here.
__attribute__((always_inline)) static inline void capture_context(ucontext_t *context) {
    mcontext_t *machine = &context->uc_mcontext;
    __asm__ volatile("adr %0, .; mov %1, sp; mov %2, x29; mov %3, x30"
                     : "=&r"(machine->pc), "=&r"(machine->sp), "=&r"(machine->regs[FP]), "=&r"(machine->regs[LR])
                     :
                     : "x30");
}

// gcc has no naked functions for this processor. With noipa, callers expect this one to change all that a call may.
__attribute__((noipa, unused)) static void call_on_stack(void *argument, void (*function)(void *), void *top) {
    register void *first __asm__("x0") = argument;
    register void (*callee)(void *) __asm__("x1") = function;
    register void *stack __asm__("x2") = top;
    __asm__ volatile("mov x19, sp; mov sp, x2; blr x1; mov sp, x19"
                     : "+r"(first), "+r"(callee), "+r"(stack)
                     :
                     : "x19", "x30", "memory", "cc");
}

static inline int64_t signed_field(uint32_t instruction, unsigned lowest, unsigned bits) {
    return (int64_t)((uint64_t)(instruction >> lowest) << (64 - bits)) >> (64 - bits);
}

static inline bool is_adrp(uint32_t instruction) {
    return (instruction & 0x9F000000) == 0x90000000;
}

static inline uintptr_t page_of_adrp(uintptr_t pc, uint32_t instruction) {
    return (pc & -(uintptr_t)4096) + ((uint64_t)(signed_field(instruction, 5, 19) * 4 + (instruction >> 29 & 3)) << 12);
}

static inline bool is_add_immediate(uint32_t instruction) {
    return instruction >> 23 == 0x122;
}

static inline uintptr_t immediate_of(uint32_t add_or_sub) {
    return (uintptr_t)(add_or_sub >> 10 & 0xFFF) << (add_or_sub >> 22 & 1) * 12;
}

// The address that the instruction at this place in a readable function forms, or 0. That takes an ADRP and some ADDs.
static inline uintptr_t address_loaded_by(uintptr_t function, uintptr_t place) {
    uintptr_t known[32] = {0};
    uintptr_t formed = 0;
    for (uintptr_t at = function; at <= place; at += INSTRUCTION) {
        uint32_t next = *(const uint32_t *)at;
        uintptr_t base = known[next >> 5 & 31];
        formed = is_add_immediate(next) && base != 0 ? base + immediate_of(next) : 0;
        if (is_adrp(next) || formed != 0) {
            known[next & 31] = is_adrp(next) ? page_of_adrp(at, next) : formed;
        }
    }
    return formed;
}

// A pointer of generational ZGC has one of four bits clear to say which relocations it has seen. The address is above
// them.
enum { Z_FIRST_REMAP_BIT = 12, Z_REMEMBERED = 0x30, Z_ADDRESS_SHIFT = 16 };

// Which of the four it is, or 4 for none.
static inline int z_remap_count(uintptr_t pointer) {
    return __builtin_ctzl(~pointer >> Z_FIRST_REMAP_BIT | 16);
}

static inline uintptr_t z_uncolour(uintptr_t pointer) {
    return pointer >> Z_ADDRESS_SHIFT;
}
