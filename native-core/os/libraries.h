// The libraries that are loaded in this process. Not for handlers.
#pragma once

#include "base.h"

typedef struct {
    uintptr_t base;
    uintptr_t text_start, text_end;
    uintptr_t constants_start;
    uintptr_t data_start, initialised_end, data_end;
    uintptr_t relro_start, relro_end; // read-only since relocation
    const void *dynamic;
} library;

// A place in which the loader puts the address of a symbol.
typedef struct {
    const char *name;
    void **slot;
    bool is_variable; // the library's own code may assign to it
} import;

typedef void (*import_visitor)(import found, void *argument);

// As of the last sonde_library_changes. A handler may read it.
extern uint64_t libraries_unloaded;

// The library whose code holds this address.
bool find_library(library *found, uintptr_t inside);
// The address of a symbol in a library that is loaded, or 0.
uintptr_t loaded_symbol(const char *library_name, const char *name);
void visit_imports(const library *importer, import_visitor visit, void *argument);
bool make_writable(const library *importer, void **slot);
// The entry of the library's table of imports for this function, made writable; or NULL.
void **writable_import(const library *importer, const char *name);

static inline bool holds_code_at(const library *loaded, uintptr_t pc) {
    return pc >= loaded->text_start && pc < loaded->text_end;
}
