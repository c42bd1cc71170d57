// Turns the sampling of native memory on and off.
#include "malloc/imports.h"
#include "malloc/sampler.h"

int64_t sonde_native_memory(int64_t bytes) {
    if (bytes == 0) {
        stop_counting();
        unhook_imports();
        return 0;
    }
    int result = hook_imports();
    if (result == 0) {
        start_counting(bytes);
    }
    return result;
}
