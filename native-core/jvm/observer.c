#include "jvm/observer.h"

#include "os/clocks.h"

sonde_sample begin_observation(const observer *o, int64_t weight, int flags) {
    return (sonde_sample){
        .time = o->time, .weight = weight, .interval = o->request.interval, .flags = (int)o->request.source | flags};
}

// Whether the thread has used a processor since it was last observed, as far as is known.
static bool has_run(observer *o, pid_t thread) {
    int64_t used = read_clock(cpu_clock(thread));
    int slot = thread % CPU_TIME_SLOTS;
    bool unchanged = o->cpu_times[slot].thread == thread && o->cpu_times[slot].used == used;
    o->cpu_times[slot].thread = thread;
    o->cpu_times[slot].used = used;
    return !unchanged;
}

bool publish_observation(observer *o, sonde_sample *sample) {
    bool may_have_moved = sample->system_id <= 0 || has_run(o, sample->system_id);
    if (o->is_late && may_have_moved) {
        sample->flags |= SONDE_LATE;
    }
    o->saw_stopped_thread |= (sample->flags & SONDE_STOPPED) != 0;
    o->saw_running_thread |= sample->outcome == SONDE_RUNNING;
    if (!publish_sample(o->space, sample)) {
        o->lost += sample->weight;
        return false;
    }
    // Only now, so that the answer is behind the question in the ring.
    if (sample->outcome == SONDE_RUNNING && (sample->flags & (SONDE_AFTER_PAUSE | SONDE_CHECK)) == 0) {
        request_stack(sample->system_id, (sample->flags & SONDE_IN_JAVA) != 0);
    }
    return true;
}
