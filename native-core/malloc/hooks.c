#include "malloc/hooks.h"

#include "malloc/blocks.h"
#include "malloc/sampler.h"

#include <dlfcn.h>
#include <sys/mman.h>

enum { VARIANTS = 4 };

const char *const FUNCTION_NAMES[FUNCTIONS] = {"malloc",   "calloc",         "realloc", "aligned_alloc",
                                               "memalign", "posix_memalign", "valloc",  "free",
                                               "mmap",     "mmap64",         "munmap",  "dlsym"};

void (*before_lookup)(void);

static void *targets[FUNCTIONS][VARIANTS];

static inline void *on_sized(function hooked, int variant, size_t size) {
    void *(*target)(size_t) = targets[hooked][variant];
    return count_block(FUNCTION_NAMES[hooked], target(size), size);
}

// The size is the second argument, or for calloc the product of both.
static inline void *on_pair(function hooked, int variant, size_t first, size_t second) {
    void *(*target)(size_t, size_t) = targets[hooked][variant];
    return count_block(FUNCTION_NAMES[hooked], target(first, second), hooked == CALLOC ? first * second : second);
}

static inline int on_posix_memalign(int variant, void **block, size_t alignment, size_t size) {
    int (*target)(void **, size_t, size_t) = targets[POSIX_MEMALIGN][variant];
    int error = target(block, alignment, size);
    if (error == 0) {
        count_block(FUNCTION_NAMES[POSIX_MEMALIGN], *block, size);
    }
    return error;
}

// A handle names one block and no later one at its address, so it can wait until the call has not failed.
static inline void *on_realloc(int variant, void *old, size_t size) {
    void *(*target)(void *, size_t) = targets[REALLOC][variant];
    int64_t handle = may_be_tracked(old) ? handle_of_block((uintptr_t)old) : 0;
    void *block = target(old, size);
    if (handle != 0 && (block != NULL || size == 0)) {
        untrack(handle);
    }
    return count_block(FUNCTION_NAMES[REALLOC], block, size);
}

static inline void on_free(int variant, void *block) {
    void (*target)(void *) = targets[FREE][variant];
    if (may_be_tracked(block)) {
        untrack_block((uintptr_t)block);
    }
    target(block);
}

// The kernel works in whole pages.
static size_t in_pages(size_t size) {
    size_t page = (size_t)getpagesize();
    return (size + page - 1) & -page;
}

// A mapping replaces whatever lay there, which is how the VM commits and uncommits what it has reserved.
static void *on_mmap(void *target, void *wanted, size_t size, int access, int flags, int descriptor, off_t offset) {
    void *start = ((typeof(mmap) *)target)(wanted, size, access, flags, descriptor, offset);
    if (start != MAP_FAILED) {
        untrack_points((uintptr_t)start, in_pages(size));
        if ((flags & MAP_ANONYMOUS) != 0 && access != PROT_NONE) {
            count_mapping(start, in_pages(size));
        }
    }
    return start;
}

static int on_munmap(int variant, void *start, size_t size) {
    untrack_points((uintptr_t)start, in_pages(size));
    return ((typeof(munmap) *)targets[MUNMAP][variant])(start, size);
}

// The VM looks up a library's symbols before it runs any of its functions, and those of downcalls too. The two
// pseudo-handles depend on who calls, so they are passed on by a tail call.
static inline void *on_dlsym(int variant, void *library, const char *name) {
    void *(*target)(void *, const char *) = targets[DLSYM][variant];
    if (library == RTLD_DEFAULT || library == RTLD_NEXT || LOAD(native_interval) == 0) {
        return target(library, name);
    }
    LOAD(before_lookup)();
    void *found = target(library, name);
    function wanted = function_named(name);
    return found != NULL && wanted < DLSYM ? hook_for(wanted, found) : found;
}

// The hooks on malloc are exported, so that another copy of Sonde knows them by their name.
#define DEFINE_HOOKS(n)                                                                                                \
    __attribute__((visibility("default"))) void *sonde_malloc_##n(size_t size) {                                       \
        return on_sized(MALLOC, n, size);                                                                              \
    }                                                                                                                  \
    static void *calloc_##n(size_t count, size_t size) {                                                               \
        return on_pair(CALLOC, n, count, size);                                                                        \
    }                                                                                                                  \
    static void *realloc_##n(void *old, size_t size) {                                                                 \
        return on_realloc(n, old, size);                                                                               \
    }                                                                                                                  \
    static void *aligned_alloc_##n(size_t alignment, size_t size) {                                                    \
        return on_pair(ALIGNED_ALLOC, n, alignment, size);                                                             \
    }                                                                                                                  \
    static void *memalign_##n(size_t alignment, size_t size) {                                                         \
        return on_pair(MEMALIGN, n, alignment, size);                                                                  \
    }                                                                                                                  \
    static int posix_memalign_##n(void **block, size_t alignment, size_t size) {                                       \
        return on_posix_memalign(n, block, alignment, size);                                                           \
    }                                                                                                                  \
    static void *valloc_##n(size_t size) {                                                                             \
        return on_sized(VALLOC, n, size);                                                                              \
    }                                                                                                                  \
    static void free_##n(void *block) {                                                                                \
        on_free(n, block);                                                                                             \
    }                                                                                                                  \
    static void *mmap_##n(void *wanted, size_t size, int access, int flags, int descriptor, off_t offset) {            \
        return on_mmap(targets[MMAP][n], wanted, size, access, flags, descriptor, offset);                             \
    }                                                                                                                  \
    static void *mmap64_##n(void *wanted, size_t size, int access, int flags, int descriptor, off_t offset) {          \
        return on_mmap(targets[MMAP64][n], wanted, size, access, flags, descriptor, offset);                           \
    }                                                                                                                  \
    static int munmap_##n(void *start, size_t size) {                                                                  \
        return on_munmap(n, start, size);                                                                              \
    }                                                                                                                  \
    static void *dlsym_##n(void *library, const char *name) {                                                          \
        return on_dlsym(n, library, name);                                                                             \
    }

#define HOOKS_OF(n)                                                                                                    \
    {                                                                                                                  \
        sonde_malloc_##n, calloc_##n, realloc_##n, aligned_alloc_##n, memalign_##n, posix_memalign_##n, valloc_##n,    \
            free_##n, mmap_##n, mmap64_##n, munmap_##n, dlsym_##n                                                      \
    }

DEFINE_HOOKS(0)
DEFINE_HOOKS(1)
DEFINE_HOOKS(2)
DEFINE_HOOKS(3)

static void *const HOOKS[VARIANTS][FUNCTIONS] = {HOOKS_OF(0), HOOKS_OF(1), HOOKS_OF(2), HOOKS_OF(3)};

function function_named(const char *name) {
    function found = MALLOC;
    while (found < FUNCTIONS && (name[0] != FUNCTION_NAMES[found][0] || strcmp(name, FUNCTION_NAMES[found]) != 0)) {
        found++;
    }
    return found;
}

void *target_of(function hooked, void *address) {
    for (int i = 0; i < VARIANTS; i++) {
        if (HOOKS[i][hooked] == address) {
            return LOAD(targets[hooked][i]);
        }
    }
    return address;
}

void *hook_for(function hooked, void *target) {
    for (int i = 0; i < VARIANTS && target_of(hooked, target) == target; i++) {
        REPLACE(targets[hooked][i], NULL, target);
        if (LOAD(targets[hooked][i]) == target) {
            return HOOKS[i][hooked];
        }
    }
    return target;
}
