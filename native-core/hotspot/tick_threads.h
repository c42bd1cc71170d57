// The steps of a tick, which vm.h describes.
#pragma once

#include "jvm/observer.h"

void hotspot_prepare_tick(observer *o);
bool hotspot_begin_tick(observer *o);
void hotspot_complete_tick(observer *o);
void hotspot_check_observer(observer *o);
