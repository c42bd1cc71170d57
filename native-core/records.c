// Names are copied while they are in use, because a class can be unloaded, and its memory given to another, before the
// reader's turn comes.
#include "records.h"

#include "os/memory.h"
#include "ring.h"

enum { PUBLISHED_SLOTS = 1 << 15 };

// Hashes of the methods that the reader has been sent. Forgetting one only costs a second record.
static uint64_t published[PUBLISHED_SLOTS];

static uint32_t tag_of(uint64_t hash) {
    return ((uint32_t)hash | 1U << SONDE_KIND_BITS) & ~((1U << SONDE_KIND_BITS) - 1);
}

static size_t slot_of(uint64_t hash) {
    return hash >> 40 & (PUBLISHED_SLOTS - 1);
}

uint32_t known_tag(uint64_t hash) {
    size_t slot = slot_of(hash);
    return LOAD(published[slot]) == hash || LOAD(published[slot ^ 1]) == hash ? tag_of(hash) : NOT_A_METHOD;
}

// The record is committed before it is marked as published, so no sample that relies on it can be ahead of it.
uint32_t publish_method(uint64_t hash, uintptr_t id, uint32_t access_flags, const text texts[TEXTS]) {
    if (known_tag(hash) != NOT_A_METHOD) {
        return tag_of(hash);
    }
    size_t size =
        sizeof(sonde_method) + texts[CLASS].size + texts[NAME].size + texts[DESCRIPTOR].size + texts[LINES].size;
    sonde_method *record = ring_claim(session, size);
    if (record == NULL) {
        return NO_ROOM;
    }
    record->method_id = id;
    record->tag = tag_of(hash);
    record->access_flags = access_flags;
    record->class_size = (int32_t)texts[CLASS].size;
    record->name_size = (int32_t)texts[NAME].size;
    record->descriptor_size = (int32_t)texts[DESCRIPTOR].size;
    record->lines_size = (int32_t)texts[LINES].size;
    uint8_t *out = (uint8_t *)(record + 1);
    for (int i = 0; i < TEXTS; i++) {
        peek_bytes(out, texts[i].at, texts[i].size);
        out += texts[i].size;
    }
    ring_commit(record, size, SONDE_METHOD);
    size_t slot = slot_of(hash);
    STORE(published[slot ^ 1], LOAD(published[slot]));
    STORE(published[slot], hash);
    return tag_of(hash);
}

void put_type(workspace *space, sonde_sample *sample, text name) {
    const text texts[TEXTS] = {[NAME] = {name.at, min((int64_t)name.size, LONGEST_NAME)}};
    uint64_t hash = session->generation;
    for (size_t i = 0; i < texts[NAME].size; i++) {
        hash = mix(hash, peek8(name.at + i));
    }
    uint32_t tag = publish_method(hash, hash, SONDE_NAMES_A_TYPE, texts);
    memmove(space->frames + 1, space->frames, sample->frame_count * sizeof *space->frames);
    space->frames[0] = (ASGCT_CallFrame){-1, tag | SONDE_TYPE, hash};
    sample->frame_count++;
    if (tag == NO_ROOM) {
        sample->outcome = RING_FULL;
    }
}

static uint64_t hash_frames(const ASGCT_CallFrame *frames, int count) {
    uint64_t hash = 0;
    for (int i = 0; i < count; i++) {
        hash = mix(hash + mix(frames[i].tag, (uint64_t)(uint32_t)frames[i].lineno << 32), frames[i].method_id);
    }
    return hash;
}

static uint64_t hash_identity(const uint8_t *identity, int size) {
    uint64_t hash = size;
    for (int at = 0; at < size; at += WORD) {
        uint64_t word = 0;
        memcpy(&word, identity + at, sizeof word);
        hash = mix(hash, word);
    }
    return hash;
}

static void add_hashes(sonde_sample *sample, const workspace *space) {
    sample->frames_hash = hash_frames(space->frames, sample->frame_count);
    sample->identity_hash = hash_identity(space->identity, sample->identity_size);
    uint64_t thread = mix(mix(sample->identity_hash, sample->thread_id), sample->system_id);
    uint64_t walk = mix(mix(mix(sample->frames_hash, sample->outcome), sample->flags), sample->engine);
    sample->repeat_hash = mix(mix(mix(mix(thread, sample->status), walk), sample->interval), sample->hidden);
}

// The walk is over before the claim, so nothing can come between a claim and its commit.
bool publish_sample(const workspace *space, const sonde_sample *sample) {
    size_t frames_size = sample->frame_count * sizeof *space->frames;
    size_t size = sizeof *sample + frames_size + sample->identity_size;
    uint8_t *record = sample->outcome == RING_FULL ? NULL : ring_claim(session, size);
    if (record == NULL) {
        return false;
    }
    memcpy(record + sizeof sample->header, &sample->time, sizeof *sample - sizeof sample->header);
    add_hashes((sonde_sample *)record, space);
    memcpy(record + sizeof *sample, space->frames, frames_size);
    memcpy(record + sizeof *sample + frames_size, space->identity, sample->identity_size);
    ring_commit(record, size, SONDE_SAMPLE);
    return true;
}

void publish_clock_sample(const workspace *space) {
    if (!publish_sample(space, &space->sample)) {
        ADD(session->lost_full, space->sample.weight + space->sample.hidden);
    }
    return_workspace(space);
}
