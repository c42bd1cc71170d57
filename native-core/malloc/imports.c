#include "malloc/imports.h"

#include "hotspot/libjvm.h"
#include "malloc/hooks.h"
#include "ring.h"

#include <dlfcn.h>
#include <link.h>

// The lock keeps a hook from going in after the last has been taken out. Nothing under it may take the loader's lock.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_hooking;
static int64_t changes_seen;
static library jvm;
static void **vm_malloc;

// The names of libraries, one after the other.
typedef struct {
    char *text;
    size_t size;
} name_list;

typedef struct {
    library loaded;
    void *handle;
    bool prefers_own_dependencies; // it was loaded with RTLD_DEEPBIND
} importer;

static bool lies_in(const library *loaded, const void *address) {
    return (uintptr_t)address >= loaded->base && (uintptr_t)address < loaded->data_end;
}

static void note_scope(import found, void *argument) {
    importer *in = argument;
    function hooked = function_named(found.name);
    if (hooked < MMAP && !found.is_variable) {
        void *bound = target_of(hooked, LOAD(*found.slot));
        in->prefers_own_dependencies |=
            bound != dlsym(RTLD_DEFAULT, found.name) && bound == dlsym(in->handle, found.name);
    }
}

// A slot that has not been bound yet leads to the library's own stub, which would overwrite the hook.
static void *bound_target(const importer *in, import found, void *value) {
    void *definition = dlsym(in->prefers_own_dependencies ? in->handle : RTLD_DEFAULT, found.name);
    if (found.is_variable) {
        return value == definition ? value : NULL;
    }
    return lies_in(&in->loaded, value) && value != dlsym(in->handle, found.name) ? definition : value;
}

static void patch(import found, void *argument) {
    const importer *in = argument;
    function hooked = function_named(found.name);
    if (hooked == FUNCTIONS || (hooked == DLSYM && in->loaded.dynamic != jvm.dynamic)) {
        return;
    }
    bool hooks = LOAD(is_hooking);
    void *value = LOAD(*found.slot);
    void *wanted = target_of(hooked, value);
    if (hooks) {
        void *target = wanted == value && value != NULL ? bound_target(in, found, value) : NULL;
        wanted = target == NULL ? value : hook_for(hooked, target);
    }
    if (wanted != value && make_writable(&in->loaded, found.slot)) {
        pthread_mutex_lock(&lock);
        if (hooks == is_hooking) {
            REPLACE(*found.slot, value, wanted);
        }
        pthread_mutex_unlock(&lock);
    }
}

// An allocator's own calls would count its memory twice. Of glibc's, only those of its other functions are imports.
static bool is_left_alone(const importer *in) {
    return lies_in(&in->loaded, &lock) || (lies_in(&in->loaded, dlsym(in->handle, "malloc")) &&
                                           !lies_in(&in->loaded, dlsym(in->handle, "gnu_get_libc_version")));
}

// Opening a library waits until it is relocated, and keeps it from being unloaded. A program at a fixed address is
// passed over, since its stubs may stand for the functions themselves.
static void patch_library(const char *name) {
    importer in = {.handle = dlopen(name[0] == 0 ? NULL : name, RTLD_LAZY | RTLD_NOLOAD)};
    struct link_map *map = NULL;
    if (in.handle == NULL) {
        return;
    }
    if (dlinfo(in.handle, RTLD_DI_LINKMAP, &map) == 0 && map->l_addr != 0 && find_library(&in.loaded, map->l_addr) &&
        in.loaded.dynamic == map->l_ld && !is_left_alone(&in)) {
        visit_imports(&in.loaded, note_scope, &in);
        visit_imports(&in.loaded, patch, &in);
    }
    dlclose(in.handle);
}

// async-profiler takes its own imports for the allocator, and would keep a hook for that.
static int add_name(struct dl_phdr_info *info, size_t size, void *argument) {
    name_list *names = argument;
    size_t length = strlen(info->dlpi_name) + 1;
    char *longer = strstr(info->dlpi_name, "asyncProfiler") == NULL ? realloc(names->text, names->size + length) : NULL;
    if (longer != NULL) {
        memcpy(longer + names->size, info->dlpi_name, length);
        *names = (name_list){longer, names->size + length};
    }
    return 0;
}

static void patch_libraries(void) {
    int64_t changes = sonde_library_changes(0);
    name_list names = {NULL, 0};
    dl_iterate_phdr(add_name, &names);
    for (size_t at = 0; at < names.size; at += strlen(names.text + at) + 1) {
        patch_library(names.text + at);
    }
    free(names.text);
    STORE(changes_seen, changes);
}

static void set_hooking(bool hooks) {
    pthread_mutex_lock(&lock);
    STORE(is_hooking, hooks);
    pthread_mutex_unlock(&lock);
    patch_libraries();
}

static bool is_vm_hooked(void) {
    void *value = LOAD(*vm_malloc);
    return target_of(MALLOC, value) != value;
}

static void hook_new_libraries(void) {
    if (LOAD(is_hooking) && sonde_library_changes(0) != LOAD(changes_seen)) {
        patch_libraries();
    }
}

int hook_imports(void) {
    if (is_hooking) {
        return 0;
    }
    vm_malloc = find_libjvm(&jvm) ? writable_import(&jvm, "malloc") : NULL;
    Dl_info found = {.dli_sname = NULL};
    if (vm_malloc == NULL) {
        return -ENOSYS;
    }
    if (dladdr(*vm_malloc, &found) != 0 && found.dli_sname != NULL && strstr(found.dli_sname, "sonde_malloc") != NULL &&
        !is_vm_hooked()) {
        return -EBUSY;
    }
    STORE(before_lookup, hook_new_libraries);
    set_hooking(true);
    if (!is_vm_hooked()) {
        set_hooking(false);
        return -ENOSYS;
    }
    return 0;
}

void unhook_imports(void) {
    if (is_hooking) {
        set_hooking(false);
    }
}

// A thread that was in the lazy binder overwrites a single hook, which only a search finds.
void keep_imports_hooked(void) {
    static int64_t search_due;
    if (!is_hooking) {
        return;
    }
    bool is_replaced = !is_vm_hooked();
    ADD(session->hooks_replaced, is_replaced);
    if (is_replaced || now() >= search_due) {
        patch_libraries();
        search_due = now() + SECOND;
    }
    hook_new_libraries();
}
