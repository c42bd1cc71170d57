package dev.sonde.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** A scratch copy of the core's sources and the harnesses, in which a test may seed a fault. */
final class Sources {
    static final String LIBRARY = "dev/sonde/core/libsonde-linux-x64.so";

    private final Path folder = Scratch.folder();

    Sources() throws IOException {
        copy(Path.of("native-core"), folder);
        copy(Path.of("src/test/c"), Files.createDirectory(folder.resolve("test")));
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.skip(1).toList()) {
                Files.copy(file, to.resolve(from.relativize(file)));
            }
        }
    }

    Sources replace(String file, String right, String wrong) throws IOException {
        String text = Files.readString(folder.resolve(file));
        assertThat(text).as("the place for a seeded fault").contains(right);
        Files.writeString(folder.resolve(file), text.replace(right, wrong));
        return this;
    }

    /** Builds a harness that includes what it needs of the core. */
    String program(String harness, String flags) {
        String command =
                "gcc -std=gnu11 -D_GNU_SOURCE -U_FORTIFY_SOURCE -iquote . -o program test/" + harness + ' ' + flags;
        run(command.split(" ", -1)).succeeded();
        return folder.resolve("program").toString();
    }

    /** Builds the core by its Makefile with further lines, and gives the folder that has it at {@link #LIBRARY}. */
    Path library(String... lines) throws IOException {
        Files.write(folder.resolve("Makefile"), List.of(lines), StandardOpenOption.APPEND);
        run("make", "--silent", "JDK=" + System.getProperty("java.home"), "LIBRARY=classes/" + LIBRARY)
                .succeeded();
        return folder.resolve("classes");
    }

    Jvm.Result run(String... command) {
        try (Fork fork = new Fork(List.of(command), folder, "", Duration.ofMinutes(3))) {
            return fork.await();
        }
    }
}
