// The kernel's frames of a sample, which perf writes to a small buffer of each clock.
#include "os/kernel_stack.h"

#include <linux/perf_event.h>
#include <sys/mman.h>

// The buffers are locked memory, and each takes one of the process's mappings.
enum { MAX_BUFFERS = 256 };

// Each has a page that controls it, and a page of records.
static size_t page_size;

static int buffers;

void kernel_buffers_begin(void) {
    page_size = (size_t)sysconf(_SC_PAGESIZE);
}

// By system call, since this is in the handler and an allocator may stand in for mmap.
void *map_kernel_buffer(int descriptor) {
    void *buffer = MAP_FAILED;
    if (ADD(buffers, 1) < MAX_BUFFERS) {
        buffer = (void *)syscall(SYS_mmap, NULL, 2 * page_size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0L);
    }
    if (buffer == MAP_FAILED) {
        ADD(buffers, -1);
        return NULL;
    }
    return buffer;
}

void unmap_kernel_buffer(void *buffer) {
    if (buffer != NULL) {
        munmap(buffer, 2 * page_size);
        ADD(buffers, -1);
    }
}

// Several records mean that the thread stayed in the kernel for several periods. The last stands for them all.
int kernel_frames(void *buffer, ASGCT_CallFrame *frames, int limit) {
    struct perf_event_mmap_page *control = buffer;
    if (control == NULL) {
        return 0;
    }
    const uint64_t *words = (const uint64_t *)((const char *)buffer + page_size);
    uint64_t last_word = page_size / 8 - 1;
    uint64_t head = LOAD(control->data_head);
    int count = 0;
    for (uint64_t at = control->data_tail / 8, size = 1; at < head / 8 && size != 0; at += size) {
        uint64_t header = words[at & last_word];
        size = (header >> 48) / 8;
        count = (uint32_t)header == PERF_RECORD_SAMPLE ? 0 : count;
        // After the header come the number of addresses and the addresses, with markers between them.
        for (uint64_t i = 2; (uint32_t)header == PERF_RECORD_SAMPLE && i < size && count < limit; i++) {
            uint64_t pc = words[(at + i) & last_word];
            if (pc < (uint64_t)PERF_CONTEXT_MAX) {
                frames[count] = (ASGCT_CallFrame){-1, SONDE_KERNEL, count == 0 ? pc : pc - 1};
                count++;
            }
        }
    }
    STORE(control->data_tail, head);
    return count;
}
