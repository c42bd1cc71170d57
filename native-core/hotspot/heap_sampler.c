#include "hotspot/heap_sampler.h"

#include "hotspot/libjvm.h"
#include "hotspot/names.h"
#include "hotspot/threads.h"
#include "os/clocks.h"
#include "ring.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static int64_t interval; // 0 while off

// ---- New threads ----
//
// Each new thread reseeds the one random generator that all threads share, with the address of its own sampler.
// Addresses are reused, so brief threads are all sampled at the same byte, or never. Neither the sampler nor the
// generator is described; but what both must hold is known, and only a word that holds it is written.

enum { GENERATOR_BITS = 48, DRAWN_BITS = 26, MAX_SEARCHES = 8 };

static const uint64_t GENERATOR_MASK = ((uint64_t)1 << GENERATOR_BITS) - 1;

// The generator of java.util.Random.
static uint64_t next_state(uint64_t state) {
    return (state * 0x5DEECE66DU + 0xB) & GENERATOR_MASK;
}

// The core links no libm. The series is that of twice the inverse hyperbolic tangent.
static double natural_log(uint64_t number) {
    int exponent = 63 - __builtin_clzl(number);
    double mantissa = (double)number / (double)((uint64_t)1 << exponent);
    double z = (mantissa - 1) / (mantissa + 1);
    double sum = 0;
    for (int n = 11; n > 0; n -= 2) {
        sum = sum * z * z + 1.0 / n;
    }
    return exponent * 0.6931471805599453 + 2 * z * sum;
}

// The bytes until the next sample, which are distributed exponentially.
static int64_t distance_for(uint64_t state) {
    uint64_t drawn = (state >> (GENERATOR_BITS - DRAWN_BITS)) + 1;
    return (int64_t)((natural_log(1 << DRAWN_BITS) - natural_log(drawn)) * (double)interval) + 1;
}

static bool is_equal(uintptr_t value, uintptr_t wanted) {
    return value == wanted;
}

// The sampler follows the count of allocated bytes, and begins with the distance.
static bool seed(uintptr_t thread) {
    static uintptr_t generator;
    static int searches;
    static uint64_t random;
    uintptr_t sampler = thread + vm.thread_allocated + WORD;
    uint64_t state = next_state((uint32_t)sampler);
    // The VM's logarithm comes from a table of 1,024 entries.
    if (!can(SONDE_CAN_ALLOCATION_COUNTS) || labs((int64_t)peek(sampler) - distance_for(state)) > interval / 500 + 16) {
        return false;
    }
    // Another thread's sample may have moved the generator on.
    if (generator == 0 && searches < MAX_SEARCHES) {
        searches++;
        generator = find_variable(is_equal, state);
    }
    random += now();
    state = random_below(&random, (int64_t)GENERATOR_MASK);
    *(int64_t *)sampler = distance_for(state);
    if (generator != 0) {
        *(volatile uint64_t *)generator = state;
    }
    return generator != 0;
}

void seed_heap_sampler(void *thread) {
    // At an interval of 1, nothing is drawn.
    if (LOAD(interval) > 1) {
        pthread_mutex_lock(&lock);
        if (interval > 1 && (thread == NULL || !seed((uintptr_t)thread))) {
            ADD(session->unseeded_threads, 1);
        }
        pthread_mutex_unlock(&lock);
    }
}

// ---- Threads from before the start ----
//
// The VM looks for samples only from a thread's next allocation buffer on, and first uses up a distance that it drew
// for another interval. Until its first sample, a thread's bytes are counted as lost.

enum { MAX_UNSAMPLED = 1 << 14, HASH_SLOTS = 1 << 16 };

typedef struct {
    uintptr_t thread;
    int64_t counted; // its bytes so far
    int64_t lost;
    pid_t system_id;
    bool is_carrier;
} unsampled_thread;

static unsampled_thread unsampled[MAX_UNSAMPLED];
static int unsampled_count;
static bool may_be_unsampled[HASH_SLOTS]; // by the low bits of a thread's id, so that most samples take no lock
static int64_t lost_bytes[2];             // of all threads, and of carriers

static void add_loss(unsampled_thread *entry, int64_t bytes) {
    entry->lost += bytes;
    lost_bytes[0] += bytes;
    lost_bytes[1] += entry->is_carrier ? bytes : 0;
}

// Another thread's count is three words, and is off by a buffer if it is read while that is replaced.
static void count_loss(unsampled_thread *entry) {
    int64_t count = allocated_by(entry->thread);
    bool is_steady = labs(allocated_by(entry->thread) - count) < 4096;
    if (is_steady && count > entry->counted && is_java_thread(entry->thread) &&
        system_id_of(entry->thread) == entry->system_id && !is_exempt(entry->system_id)) {
        add_loss(entry, count - entry->counted);
        entry->counted = count;
    }
}

static void list_unsampled(void) {
    thread_list list = list_threads();
    for (uint32_t i = 0; i < list.length && unsampled_count < MAX_UNSAMPLED; i++) {
        uintptr_t thread = listed_thread(list, i);
        if (thread != 0 && can(SONDE_CAN_ALLOCATION_COUNTS)) {
            bool is_carrier =
                text_is(name_of_class(class_of(thread_object(thread))), "jdk/internal/misc/CarrierThread");
            unsampled[unsampled_count] =
                (unsampled_thread){thread, allocated_by(thread), 0, system_id_of(thread), is_carrier};
            STORE(may_be_unsampled[(unsigned)unsampled[unsampled_count].system_id % HASH_SLOTS], true);
            unsampled_count++;
        }
    }
}

void heap_sampler_set_interval(int64_t bytes) {
    pthread_mutex_lock(&lock);
    if (bytes == 0 || interval == 0) {
        unsampled_count = 0;
    }
    if (bytes != 0 && interval == 0) {
        list_unsampled();
    }
    STORE(interval, bytes);
    pthread_mutex_unlock(&lock);
}

int64_t first_allocation(int64_t size) {
    pid_t self = current_tid();
    if (!LOAD(may_be_unsampled[self % HASH_SLOTS])) {
        return 0;
    }
    STORE(may_be_unsampled[self % HASH_SLOTS], false);
    int64_t weight = 0;
    pthread_mutex_lock(&lock);
    for (unsampled_thread *entry = unsampled; entry < unsampled + unsampled_count; entry++) {
        if (entry->system_id == self) {
            count_loss(entry);
            weight = size == 0 ? 0 : max(size, min(entry->lost, interval));
            add_loss(entry, -min(weight, entry->lost));
            unsampled_count--;
            *entry = unsampled[unsampled_count];
            break;
        }
    }
    pthread_mutex_unlock(&lock);
    return weight;
}

int64_t bytes_before_sampling(bool carriers_only) {
    pthread_mutex_lock(&lock);
    for (int i = 0; i < unsampled_count; i++) {
        count_loss(&unsampled[i]);
    }
    int64_t bytes = lost_bytes[carriers_only];
    pthread_mutex_unlock(&lock);
    return bytes;
}
