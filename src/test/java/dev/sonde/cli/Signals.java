package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import java.io.IOException;

/** Interrupts a JVM that runs {@link Guest}, once the guest has worked. */
final class Signals {
    private Signals() {}

    static Jvm.Result toProcess(String signal, Jvm jvm) throws IOException, InterruptedException {
        return send(signal, "", jvm);
    }

    static Jvm.Result toProcessGroup(String signal, Jvm jvm) throws IOException, InterruptedException {
        return send(signal, "-", jvm);
    }

    private static Jvm.Result send(String signal, String sign, Jvm jvm) throws IOException, InterruptedException {
        // A shell's background job ignores SIGINT, and so would every JVM that it starts.
        try (Fork fork = jvm.under("setsid", "env", "--default-signal=INT").start()) {
            String target = sign + fork.awaitOutput("worked").handle().pid();
            Process kill = new ProcessBuilder("bash", "-c", "kill -s " + signal + " -- " + target).start();
            assertThat(kill.waitFor()).isZero();
            return fork.await();
        }
    }
}
