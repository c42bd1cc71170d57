package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import workloads.Resident;

/** A running {@link Resident} that a test attaches to. */
final class Host implements AutoCloseable {
    static final String WORK = "workloads.Resident.serve";

    /** Without it, the JDK warns of each agent that is loaded. */
    static final String WELCOME = "-XX:+EnableDynamicAgentLoading";

    private final Path folder = Scratch.folder();
    private final Fork fork;

    Host(Jvm jvm) {
        fork = jvm.flags(WELCOME).in(folder).start().awaitOutput("ready");
    }

    static Jvm plain() {
        return Jvm.bare("-cp", Jvm.testClasses().toString(), Resident.class.getName());
    }

    /** The command, with flags that spare a short run most of its CPU time. */
    static Jvm sonde(String... arguments) {
        return Jvm.sonde(arguments).flags("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC");
    }

    static void signal(String name, long pid) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("bash", "-c", "kill -s " + name + ' ' + pid)
                        .start()
                        .waitFor())
                .isZero();
    }

    String pid() {
        return Long.toString(fork.handle().pid());
    }

    List<String> threads() throws IOException {
        List<String> names = new ArrayList<>();
        try (Stream<Path> tasks = Files.list(Path.of("/proc", pid(), "task"))) {
            for (Path task : tasks.toList()) {
                try {
                    names.add(Files.readString(task.resolve("comm")).strip());
                } catch (IOException _) {
                    // It has just ended.
                }
            }
        }
        return names;
    }

    /** Ends the program, which must have printed and left only what it does alone. */
    void endsUndisturbed() throws IOException {
        Jvm.Result result = end();
        assertThat(result.err()).isEmpty();
        assertThat(folder.toFile().list()).containsExactly("stop");
    }

    Jvm.Result end() throws IOException {
        Files.createFile(folder.resolve("stop"));
        Jvm.Result result = fork.await();
        assertThat(result.exitCode()).isEqualTo(7);
        assertThat(result.out()).isEqualTo("ready\n");
        return result;
    }

    @Override
    public void close() {
        fork.close();
    }
}
