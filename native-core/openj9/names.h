// The names of OpenJ9's methods.
#pragma once

#include "records.h"

// Turns the method ids in a sample's frames into named methods. Returns false if the ring is full. Only while holding
// collections.
bool name_frames(workspace *space, const sonde_sample *sample);
// Notes the outermost frame of a stack that is sure to be whole.
void learn_entry(const ASGCT_CallFrame *outermost);
bool is_known_entry(const ASGCT_CallFrame *outermost);
