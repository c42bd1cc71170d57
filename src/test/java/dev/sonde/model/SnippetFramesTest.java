package dev.sonde.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.sample.CallFrame.Kind;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnippetFramesTest {
    private static final String RUNNER = "jdk.jshell.execution.DirectExecutionControl.invoke";
    private static final String REFLECTION = "java.lang.reflect.Method.invoke";

    @ParameterizedTest
    @CsvSource({
        "REPL.$JShell$12B.fib, fib:3",
        "REPL.$JShell$12_13.fib, fib",
        "REPL.$JShell$12.lambda$fib$0, lambda$fib:3",
        "REPL.$JShell$12.do_it$, <snippet>",
        "REPL.$JShell$12.lambda$do_it$Aux$0, lambda$<snippet>",
        "REPL.$JShell$15$A$B.lambda$f$0, A$B.lambda$f$0:3",
        "REPL.$JShell$19$1.run, <snippet>$1.run",
        "REPL.$JShell$17$$JShell$anonymous$$0.run, <snippet>$0.run",
        "REPL.Main.run, REPL.Main.run:7"
    })
    void aSnippetGoesByTheNameAndLineThatWereTyped(String raw, String shown) {
        assertThat(tidied(raw)).map(Frame::toString).containsExactly(shown);
    }

    @Test
    void aMethodsPatternFindsItsLambdas() {
        assertThat(tidied("REPL.$JShell$12.lambda$fib$0")).allMatch(new NamePattern("fib")::matches);
    }

    @Test
    void jshellsFramesGoAndTheSnippetsOwnReflectionStays() {
        assertThat(tidied(
                        "java.lang.Thread.run",
                        RUNNER,
                        REFLECTION,
                        "REPL.$JShell$4.do_it$",
                        "REPL.$JShell$4.do_it$Aux",
                        REFLECTION,
                        "REPL.$JShell$4$$Lambda.run",
                        "REPL.$JShell$3.fib",
                        "jdk.jshell.execution.DefaultLoaderDelegate$RemoteClassLoader.findClass",
                        "REPL.$Cancel$.stopCheck"))
                .map(Frame::name)
                .containsExactly("<snippet>", REFLECTION, "fib");
    }

    @Test
    void aThreadThatASnippetStartedKeepsItsRoot() {
        assertThat(tidied("java.lang.Thread.run", "REPL.$JShell$3.fib"))
                .map(Frame::name)
                .containsExactly("java.lang.Thread.run", "fib");
    }

    @Test
    void theRunnersOwnStackIsOneFrameUnlessAProgramEmbedsIt() {
        assertThat(tidied(RUNNER, "java.io.InputStream.read")).map(Frame::name).containsExactly("[jshell]");
        assertThat(tidied("App.main", RUNNER, "java.io.InputStream.read")).hasSize(3);
    }

    private static List<Frame> tidied(String... rootFirst) {
        Frame[] frames = Stream.of(rootFirst).toList().reversed().stream()
                .map(name -> TestProfiles.frame(name).at(7, Kind.COMPILED))
                .toArray(Frame[]::new);
        int count = new SnippetFrames().tidy(frames, frames.length);
        return Arrays.asList(frames).subList(0, count).reversed();
    }
}
