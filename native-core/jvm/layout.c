#include "jvm/layout.h"

sonde_vm vm;

int64_t sonde_allow(int64_t abilities) {
    STORE(vm.abilities, abilities);
    return 0;
}
