// Many writers and a reader on a small ring, for ThreadSanitizer. Nothing but the ring orders them.
#include "ring.c"

#define PLAIN_LOAD(place) (place)
#define PLAIN_STORE(place, value) ((place) = (value))
#include "ring_parties.h"

#include <pthread.h>
#include <sched.h>

enum { WRITERS = 8, RECORDS = 2000, CAPACITY = 4096 };

static uint64_t memory[CAPACITY / 8];
static sonde_session shared = {.capacity = CAPACITY};

static void *write_all(void *argument) {
    uint32_t writer = (uint32_t)(uintptr_t)argument;
    for (uint32_t number = 0; number < RECORDS; number++) {
        uint32_t size = 12 + 4 * (mix(writer, number) % 60);
        while (!write_record(&shared, writer, number, size)) usleep(100);
    }
    return NULL;
}

int main(void) {
    pthread_t threads[WRITERS];
    uint32_t counts[WRITERS] = {0};
    long seen[RECORD + 1] = {0};
    shared.ring = (uintptr_t)memory;
    for (uintptr_t i = 0; i < WRITERS; i++) {
        require(pthread_create(&threads[i], NULL, write_all, (void *)i) == 0, "no thread");
    }
    while (seen[RECORD] < WRITERS * RECORDS) {
        reading found = read_record(&shared, counts, WRITERS);
        seen[found]++;
        if (found < PADDING) wait_for_call(100000);
    }
    for (int i = 0; i < WRITERS; i++) pthread_join(threads[i], NULL);
    require(shared.tail == shared.head && seen[PADDING] > 0, "bytes are left over, or nothing wrapped");
    printf("%ld records, %ld paddings\n", seen[RECORD], seen[PADDING]);
    return 0;
}
