#pragma once

#include "vm.h"

extern const vm_operations HOTSPOT;
