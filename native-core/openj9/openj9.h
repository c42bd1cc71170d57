#pragma once

#include "vm.h"

extern const vm_operations OPENJ9;

bool is_openj9(void);
