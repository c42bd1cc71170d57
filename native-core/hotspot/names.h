#pragma once

#include "records.h"

// The tag of a frame in this method or stub, less its kind, once the reader is sure to know its name. Otherwise
// NOT_A_METHOD or NO_ROOM.
uint32_t name_method(uintptr_t method);
uint32_t name_stub(uintptr_t pc, uintptr_t blob);
bool method_is_named(uintptr_t method, const char *name);
bool is_sondes_method(uintptr_t method);
// C2 inlines a call such as Long.valueOf last, and then notes it as the place of all the code that it makes later: the
// copies of unrolled loops, for one.
bool is_at_boxing(uintptr_t nmethod, uintptr_t scope);

// The Klass of an object on the heap, or 0.
uintptr_t class_of(uintptr_t object);
text name_of_class(uintptr_t klass);
bool text_is(text found, const char *wanted);
