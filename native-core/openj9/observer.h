// The steps of a tick, which vm.h describes.
#pragma once

#include "jvm/observer.h"

bool openj9_begin_tick(observer *o);
void openj9_complete_tick(observer *o);
