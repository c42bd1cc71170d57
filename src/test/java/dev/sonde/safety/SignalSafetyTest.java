package dev.sonde.safety;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Sonde;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The signal handler may interrupt any code, so it must reach nothing that locks or allocates. */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It is about the native core")
class SignalSafetyTest {
    /** The handler, and what it calls through safe_fetch and through the table of each VM. */
    private static final Set<String> ROOTS = Set.of(
            "sonde_on_signal",
            "fetch_by_kernel",
            "hotspot_sample_interrupted",
            "hotspot_finish_sample",
            "openj9_sample_interrupted",
            "openj9_finish_sample");

    /** From POSIX.1-2017's list of async-signal-safe functions. */
    private static final Set<String> POSIX = Set.of(
            "clock_gettime",
            "getpid",
            "memcpy",
            "memmove",
            "memset",
            "pthread_self",
            "sem_post",
            "strlen",
            "strstr",
            "timer_settime");

    private static final Map<String, String> REASONS = Map.of(
            "__errno_location", "errno lies in libc's static thread-local block, and POSIX lets a handler use it",
            "__stack_chk_fail", "some compilers add it, and it only ends a process whose stack is already smashed",
            "ioctl", "a bare system call, which sets the period of a perf event",
            "prctl", "a bare system call, which reads the thread's name",
            "pthread_getspecific", "it only indexes the thread's own table, and HotSpot's handlers call it too",
            "syscall", "a bare system call: a futex's wake, process_vm_readv, tgkill, or mmap without MAP_FIXED");

    @Test
    void theHandlerInTheBuiltLibraryReachesOnlySafeFunctions() throws IOException {
        Path library = Scratch.folder().resolve("libsonde.so");
        try (InputStream in = Sonde.class.getResourceAsStream('/' + Sources.LIBRARY)) {
            Files.copy(in, library);
        }
        CallGraph graph = graph(library);

        assertThat(graph.imports).containsKeys("clock_gettime", "pthread_getspecific", "sem_post");
        assertThat(unsafe(graph)).isEmpty();
    }

    /** Without optimisation each call through a pointer stays in the function that has it in the source. */
    @Tag("long")
    @Test
    void everyCallThroughAPointerIsAccountedForAndASeededMallocIsFound() throws IOException {
        Sources sources = new Sources().replace("records.c", "ring_claim(session, size)", "malloc(size)");
        CallGraph graph = graph(sources.library("CFLAGS += -O0 -fno-lto -fno-jump-tables -Wno-error")
                .resolve(Sources.LIBRARY));

        assertThat(unsafe(graph)).containsOnlyKeys("malloc");
        assertThat(graph.imports.get("malloc")).contains(" > publish_");
        assertThat(graph.indirect)
                .containsOnly(
                        // safe_fetch: HotSpot's SafeFetch, which is one load, or else fetch_by_kernel.
                        entry("peek", 1),
                        entry("is_readable", 2),
                        // The same, where a thread has an alternate stack.
                        entry("fetch_as_allowed", 1),
                        // GetEnv, only where it will not allocate; and AsyncGetCallTrace, which is made for handlers.
                        entry("asgct_walk", 2),
                        // GetEnv, which the handler calls from here only on OpenJ9.
                        entry("current_env", 1),
                        // The function whose address its caller takes, and which the graph therefore follows.
                        entry("call_on_stack", 1),
                        // The running VM's operations, which are among the roots.
                        entry("walk_where_there_is_room", 1),
                        entry("answer_tick", 1),
                        entry("answer_request", 1));
    }

    private static CallGraph graph(Path library) throws IOException {
        String listing = new Sources()
                .run("objdump", "--disassemble", "--no-show-raw-insn", library.toString())
                .succeeded()
                .out();
        return new CallGraph(listing, ROOTS);
    }

    private static Map<String, String> unsafe(CallGraph graph) {
        Map<String, String> unsafe = new TreeMap<>(graph.imports);
        unsafe.keySet().removeAll(POSIX);
        unsafe.keySet().removeAll(REASONS.keySet());
        return unsafe;
    }
}
