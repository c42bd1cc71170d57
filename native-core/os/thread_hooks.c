// Stands in for pthread_create in the VM's table of imports.
#include "os/thread_hooks.h"

#include "os/clocks.h"
#include "os/signal_stacks.h"

typedef void *(*thread_body)(void *);
typedef int (*create_function)(pthread_t *, const pthread_attr_t *, thread_body, void *);

typedef struct {
    thread_body body;
    void *argument;
} thread_start;

uintptr_t thread_entry;

static library hooked;
static create_function next_create;
static void (*prepare_thread)(void *argument);

static void *sonde_thread(void *argument) {
    thread_start start = *(thread_start *)argument;
    free(argument);
    STORE(thread_entry, (uintptr_t)__builtin_return_address(0));
    install_signal_stack();
    // A tail call, so that idle copies of Sonde leave no frames under a thread.
    if (!clock_thread_began()) {
        return start.body(start.argument);
    }
    void *result = start.body(start.argument);
    clock_thread_ends();
    return result;
}

static int create_thread(pthread_t *thread, const pthread_attr_t *attributes, thread_body body, void *argument) {
    if (prepare_thread != NULL) {
        // A hook that is chained above this one, such as another copy's, passes a function and an argument of its own.
        prepare_thread(holds_code_at(&hooked, (uintptr_t)body) ? argument : NULL);
    }
    thread_start *start = malloc(sizeof *start);
    if (start == NULL) {
        return next_create(thread, attributes, body, argument);
    }
    *start = (thread_start){body, argument};
    int error = next_create(thread, attributes, sonde_thread, start);
    if (error != 0) {
        free(start);
    }
    return error;
}

// The hook stays for good, since another library may have chained itself to it. Where it cannot be put in,
// clocks_find_threads still finds the threads that live long enough.
void hook_thread_creation(const library *creator, void (*before_start)(void *argument)) {
    create_function *slot = next_create == NULL ? (create_function *)writable_import(creator, "pthread_create") : NULL;
    if (slot != NULL) {
        hooked = *creator;
        prepare_thread = before_start;
        next_create = *slot;
        STORE(*slot, create_thread);
    }
}
