// Signals threads whose stack pointer is in a buffer, and prints how many of the buffers were overwritten.
#include "os/signal_stacks.c"

#include <stdio.h>

enum { THREADS = 500, BUFFER = 1 << 15 };

static void on_signal(int signal, siginfo_t *info, void *context) {
    install_signal_stack_on_return(context);
}

static bool is_overwritten_by_signal(void) {
    static const char zeros[BUFFER];
    char *buffer = calloc(BUFFER, 1);
    long call = SYS_tgkill;
    __asm__ volatile("xchg %%rbx, %%rsp; syscall; xchg %%rbx, %%rsp"
                     : "+a"(call)
                     : "b"(buffer + BUFFER), "D"((long)getpid()), "S"((long)current_tid()), "d"((long)SIGUSR1)
                     : "rcx", "r11", "memory");
    bool overwritten = memcmp(buffer, zeros, BUFFER) != 0;
    free(buffer);
    return overwritten;
}

static void *new_thread(void *count) {
    install_signal_stack();
    *(int *)count += is_overwritten_by_signal();
    return NULL;
}

static void *older_thread(void *count) {
    raise(SIGUSR1);
    *(int *)count += is_overwritten_by_signal();
    return NULL;
}

static int overwritten(void *(*body)(void *)) {
    int count = 0;
    for (int i = 0; i < THREADS; i++) {
        pthread_t thread;
        pthread_create(&thread, NULL, body, &count);
        pthread_join(thread, NULL);
    }
    return count;
}

int main(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK}, NULL);
    printf("without=%d ", overwritten(new_thread));
    use_signal_stacks();
    printf("new=%d ", overwritten(new_thread));
    printf("older=%d ", overwritten(older_thread));
    printf("stacks=%u\n", stack_count);
}
