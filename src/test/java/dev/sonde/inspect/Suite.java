package dev.sonde.inspect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sonde.testing.Jvm;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;

/** Runs each public method of a class as a test, all in one forked JVM, since a fork costs more than they do. */
public final class Suite {
    private Suite() {}

    static Stream<DynamicTest> of(Class<?> type, String... flags) {
        return on(Jvm.defaultJdk(), type, flags);
    }

    static Stream<DynamicTest> on(Path jdk, Class<?> type, String... flags) {
        Jvm.Result result =
                Jvm.of(Suite.class, type.getName()).jdk(jdk).flags(flags).run().succeeded();
        assertThat(result.out() + result.err()).doesNotContain("WARNING", "Warning");
        return tests(type).stream()
                .map(Method::getName)
                .map(name -> dynamicTest(
                        name,
                        () -> assertThat(result.out().lines()).as(result.err()).contains("passed " + name)));
    }

    private static List<Method> tests(Class<?> type) {
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getDeclaringClass() != Object.class)
                .filter(method -> !Modifier.isStatic(method.getModifiers()))
                .sorted(Comparator.comparing(Method::getName))
                .toList();
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> type = Class.forName(arguments[0]);
        for (Method test : tests(type)) {
            try {
                test.invoke(type.getConstructor().newInstance());
                System.out.println("passed " + test.getName());
            } catch (InvocationTargetException e) {
                System.err.println(test.getName());
                e.getCause().printStackTrace();
            }
        }
        System.exit(0);
    }
}
