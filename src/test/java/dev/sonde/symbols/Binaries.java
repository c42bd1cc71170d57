package dev.sonde.symbols;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Native;
import java.io.IOException;
import java.lang.foreign.SymbolLookup;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Libraries to read, and the binutils that read them independently. */
final class Binaries {
    /** {@code where_hidden} gives the address of a static function that follows an exported one. */
    static final String SOURCE = """
            #include <stdlib.h>
            #include <unistd.h>
            long counter = 42;
            long exported(long n) { return getpid() + n; }
            static __attribute__((noipa)) long hidden(long n) {
                volatile long a[40];
                for (int i = 0; i < 40; i++) a[i] = n + getppid();
                return a[n & 31];
            }
            long where_hidden(long n) { return (long) hidden; }
            long branches(long n) {
                long a = getppid(), b = getuid();
                if (a == n) return b;
                for (long i = 0; i < n; i++) b += hidden(a + i) * getgid();
                return a + b;
            }
            long grows(long n) { volatile char a[n]; a[0] = 1; return hidden((long) a) + 1; }
            """;

    private Binaries() {}

    static Path compile(String... more) {
        Stream<String> flags = Stream.of("-fomit-frame-pointer", "-fno-toplevel-reorder", "-fcf-protection=none");
        return Native.compile(SOURCE, Stream.concat(flags, Stream.of(more)).toArray(String[]::new));
    }

    static Libraries libraries() {
        Libraries libraries = new Libraries();
        libraries.refresh();
        return libraries;
    }

    static long address(SymbolLookup symbols, String name) {
        return symbols.find(name).orElseThrow().address();
    }

    static Library library(Native loaded) {
        return libraries().at(address(loaded.symbols(), "exported"));
    }

    static Library named(String name) {
        return libraries().all().stream()
                .filter(library -> library.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    static Mapping mapping(Library library) throws IOException {
        return Mapping.readAll("/proc/self/maps").stream()
                .filter(mapping -> mapping.start() == library.start())
                .findFirst()
                .orElseThrow();
    }

    /** As a process sees it that may not follow the links in /proc/self/map_files. */
    static Library unprivileged(Library library) throws IOException {
        Mapping m = mapping(library);
        return of(new Mapping(m.start(), m.end(), 0, m.offset(), m.inode(), m.path(), m.header()));
    }

    /** As if the file had been loaded like the library, in a process that cannot read its own memory. */
    static Mapping pretend(Mapping like, Path file) throws IOException {
        long inode = (Long) Files.getAttribute(file, "unix:ino");
        return new Mapping(like.start(), like.end(), 0, like.offset(), inode, file.toString(), 0);
    }

    static Library of(Mapping mapping) {
        return new Library(ElfLocator.of(mapping), DebugFiles.SYSTEM_ROOT);
    }

    /** The load bias, from where the loader and nm each put an exported symbol. */
    static long bias(SymbolLookup symbols, Object file, String name) {
        return address(symbols, name) - nm(file, name, "--dynamic");
    }

    static long nm(Object file, String name, String table) {
        return run("nm", table, "--defined-only", file).stream()
                .map(line -> line.split("[ @]"))
                .filter(fields -> fields[2].equals(name))
                .mapToLong(fields -> Long.parseLong(fields[0], 16))
                .findFirst()
                .orElseThrow();
    }

    static List<String> run(Object... command) {
        try {
            ProcessBuilder builder =
                    new ProcessBuilder(Stream.of(command).map(Object::toString).toList());
            builder.environment().put("LC_ALL", "C");
            Process process = builder.redirectErrorStream(true).start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(process.waitFor()).as(() -> output).isZero();
            return output.lines().toList();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
