// Puts the hooks in the tables of imports of all libraries, and takes them out again. Not for handlers.
#pragma once

#include "base.h"

// Returns 0, or what sonde_native_memory fails with.
int hook_imports(void);
void unhook_imports(void);
// Hooks the libraries that have been loaded meanwhile, and mends what others have overwritten. For the reader, ten
// times a second.
void keep_imports_hooked(void);
