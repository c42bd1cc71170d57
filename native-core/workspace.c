// A handler runs on the program's stack, which may be nearly full, so it borrows its memory here. Pages that are never
// touched cost nothing.
#include "workspace.h"

enum { WORKSPACES = 64 };

static workspace workspaces[WORKSPACES];
static bool borrowed[WORKSPACES];

workspace *borrow_workspace(void) {
    for (int i = 0; i < WORKSPACES; i++) {
        if (!LOAD(borrowed[i]) && !__atomic_exchange_n(&borrowed[i], true, __ATOMIC_ACQUIRE)) {
            return &workspaces[i];
        }
    }
    return NULL;
}

void return_workspace(const workspace *space) {
    STORE(borrowed[space - workspaces], false);
}

const workspace *workspace_holding(const void *address) {
    uintptr_t offset = (uintptr_t)address - (uintptr_t)workspaces;
    return offset < sizeof workspaces ? &workspaces[offset / sizeof *workspaces] : NULL;
}
