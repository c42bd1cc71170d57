package dev.sonde.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** A library that a test compiles from C. Each of its functions is {@code long f(long)}. */
public record Native(Path file, SymbolLookup symbols) {
    public static final FunctionDescriptor SHAPE = FunctionDescriptor.of(ValueLayout.JAVA_LONG, ValueLayout.JAVA_LONG);

    /** Compiles and loads. */
    public static Native of(String source, String... flags) {
        return load(compile(source, flags));
    }

    public static Native load(Path library) {
        return new Native(library, SymbolLookup.libraryLookup(library, Arena.global()));
    }

    public static Path compile(String source, String... flags) {
        return compileBy("gcc", source, flags);
    }

    /** For a JDK that may be an emulated one. */
    public static Path compileFor(Path jdk, String source) {
        boolean isArm64 = Scratch.read(jdk.resolve("release")).contains("OS_ARCH=\"aarch64\"");
        return compileBy(isArm64 ? "aarch64-linux-gnu-gcc" : "gcc", source);
    }

    private static Path compileBy(String compiler, String source, String... flags) {
        Path folder = Scratch.folder();
        Path library = folder.resolve("libtest.so");
        Path headers = Path.of(System.getProperty("java.home"), "include");
        List<String> command = new ArrayList<>(List.of(compiler, "-O2", "-D_GNU_SOURCE", "-shared", "-fPIC"));
        command.addAll(List.of("-I" + headers, "-I" + headers.resolve("linux"), "-o", library.toString()));
        command.addAll(List.of(flags));
        try {
            command.add(Files.writeString(folder.resolve("test.c"), source).toString());
            Process gcc = new ProcessBuilder(command).redirectErrorStream(true).start();
            String output = new String(gcc.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
            assertThat(gcc.waitFor()).as(output).isZero();
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
        return library;
    }

    public LongUnaryOperator function(String name) {
        MethodHandle handle =
                Linker.nativeLinker().downcallHandle(symbols.find(name).orElseThrow(), SHAPE);
        return argument -> {
            try {
                return (long) handle.invokeExact(argument);
            } catch (Throwable e) {
                throw new AssertionError(e);
            }
        };
    }

    public long call(String name, long argument) {
        return function(name).applyAsLong(argument);
    }
}
