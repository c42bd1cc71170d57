#pragma once

#include "base.h"

// The memory that Java has lent the core.
extern sonde_session *session;

// Room for a record, which the caller must commit; or NULL if the ring is full.
void *ring_claim(sonde_session *owner, size_t size);
void ring_commit(void *record, size_t size, int type);
int64_t ring_room(const sonde_session *owner);

// For the reader. Returns false if the time ran out before sonde_wake, or before the ring needed reading.
bool wait_for_call(int64_t nanos);
