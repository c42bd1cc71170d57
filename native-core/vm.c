#include "vm.h"

const vm_operations *running_vm;
