// The reader's wait. What must be looked at ten times a second is looked at here, at a tenth of the cost in cold Java.
#include "malloc/imports.h"
#include "os/clocks.h"
#include "ring.h"

enum { CHECK_INTERVAL = 100 * MILLISECOND };

// With thousands of threads a search takes milliseconds, and must be rarer. One slow search may be chance.
static void search_threads_if_due(void) {
    static int64_t due;
    static int64_t last_took;
    int64_t start = now();
    if (start >= due) {
        clocks_find_threads();
        int64_t took = now() - start;
        due = start + max(CHECK_INTERVAL, 200 * min(took, last_took));
        last_took = took;
    }
}

static bool have_libraries_changed(void) {
    static int64_t seen;
    int64_t before = seen;
    seen = sonde_library_changes(0);
    return seen != before;
}

int64_t sonde_wait(int64_t nanos) {
    for (int64_t end = now() + nanos;;) {
        bool is_called = wait_for_call(max(0, min(end - now(), CHECK_INTERVAL)));
        search_threads_if_due();
        keep_imports_hooked();
        if (have_libraries_changed() || is_called || now() >= end) {
            return is_called;
        }
    }
}
