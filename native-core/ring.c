// The ring's writer: any number of threads claim by compare-and-swap and commit by a release store. The one
// reader, in Java, zeroes what it has read and then moves the tail.
#include "ring.h"

#include <linux/futex.h>
#include <sys/mman.h>

sonde_session *session;

static int wanted; // whether the reader has been called since it last went to sleep

static size_t aligned(size_t size) {
    return (size + 7) & ~(size_t)7;
}

int64_t sonde_map_ring(int64_t capacity) {
    void *ring = mmap(NULL, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return ring == MAP_FAILED ? -errno : (int64_t)ring;
}

int64_t sonde_unmap_ring(int64_t session_at) {
    const sonde_session *owner = (const sonde_session *)session_at;
    return munmap((void *)owner->ring, owner->capacity) == 0 ? 0 : -errno;
}

void *ring_claim(sonde_session *owner, size_t size) {
    uint64_t capacity = owner->capacity;
    uint64_t head = 0;
    uint64_t padding = 0;
    uint64_t used = 0;
    size = aligned(size);
    do {
        // The tail is read first, so that it cannot have passed the head.
        uint64_t tail = LOAD(owner->tail);
        head = LOAD(owner->head);
        uint64_t to_end = capacity - (head & (capacity - 1));
        padding = size > to_end ? to_end : 0;
        used = head + padding + size - tail;
        if (used > capacity) {
            return NULL;
        }
    } while (!__atomic_compare_exchange_n(&owner->head, &head, head + padding + size, false, __ATOMIC_ACQ_REL,
                                          __ATOMIC_RELAXED));
    if (padding != 0) {
        ring_commit((void *)(owner->ring + (head & (capacity - 1))), padding, SONDE_PADDING);
    }
    if (used > capacity / 8) {
        sonde_wake(0);
    }
    return (void *)(owner->ring + ((head + padding) & (capacity - 1)));
}

void ring_commit(void *record, size_t size, int type) {
    sonde_record *header = record;
    header->type = type;
    STORE(header->size, (int32_t)aligned(size));
}

int64_t ring_room(const sonde_session *owner) {
    uint64_t tail = LOAD(owner->tail);
    return (int64_t)(owner->capacity - (LOAD(owner->head) - tail));
}

int64_t sonde_wake(int64_t unused) {
    if (EXCHANGE(wanted, 1) == 0) {
        syscall(SYS_futex, &wanted, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
    }
    return 0;
}

bool wait_for_call(int64_t nanos) {
    struct timespec limit = to_timespec(nanos);
    syscall(SYS_futex, &wanted, FUTEX_WAIT_PRIVATE, 0, &limit, NULL, 0);
    return EXCHANGE(wanted, 0) != 0;
}
