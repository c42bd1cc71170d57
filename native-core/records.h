// Writes the ring's records.
#pragma once

#include "workspace.h"

enum { RING_FULL = 100 };               // beside the sonde_outcomes
enum { NOT_A_METHOD = 0, NO_ROOM = 1 }; // beside the tags of methods
enum { CLASS, NAME, DESCRIPTOR, LINES, TEXTS };
enum { LONGEST_NAME = 4096 };

typedef struct {
    uintptr_t at;
    size_t size;
} text;

// The tag under which the reader knows the method with this hash, or NOT_A_METHOD.
uint32_t known_tag(uint64_t hash);
// Writes a sonde_method, unless the reader knows this hash. Returns its tag or NO_ROOM.
uint32_t publish_method(uint64_t hash, uintptr_t id, uint32_t access_flags, const text texts[TEXTS]);
// Puts the class of this name on top of a walked stack.
void put_type(workspace *space, sonde_sample *sample, text name);
// Writes a sample and what the workspace holds of it, unless the ring is full.
bool publish_sample(const workspace *space, const sonde_sample *sample);
// Writes the workspace's own sample of a clock, or counts its loss, and returns the workspace.
void publish_clock_sample(const workspace *space);
