package dev.sonde.testing;

import static org.junit.jupiter.api.Assumptions.abort;

import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;
import org.opentest4j.TestAbortedException;

/** Runs {@link Forked} tests: as an extension in the tests' JVM, and as the main class of each fork. */
public final class Forking implements InvocationInterceptor {
    private static final int ABORTED = 77;

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> call, ExtensionContext context) {
        invocation.skip();
        Method test = call.getExecutable();
        for (String flags : test.getAnnotation(Forked.class).value()) {
            run(jvm(test.getDeclaringClass(), test.getName(), flags));
        }
    }

    /** A JVM that runs one method of a test class. */
    public static Jvm jvm(Class<?> type, String method, String flags) {
        Jvm jvm = Jvm.of(Forking.class, type.getName(), method);
        return flags.isBlank() ? jvm : jvm.flags(flags.split(" ", -1));
    }

    /** Runs it, and fails or skips the calling test if the method did. */
    public static Jvm.Result run(Jvm jvm) {
        Jvm.Result result = jvm.run();
        if (result.exitCode() == ABORTED) {
            abort(result.err());
        }
        if (result.exitCode() != 0) {
            throw new AssertionError(jvm.commandLine().stream()
                            .filter(word -> !word.contains(".jar"))
                            .toList()
                    + " failed: " + result);
        }
        return result;
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Class<?> type = Class.forName(arguments[0]);
        Constructor<?> constructor = type.getDeclaredConstructor();
        Method test = type.getDeclaredMethod(arguments[1]);
        Work.cpuNanos(); // loads the management classes, which would otherwise be in a first profile
        constructor.setAccessible(true);
        test.setAccessible(true);
        try {
            test.invoke(constructor.newInstance());
            System.exit(0);
        } catch (InvocationTargetException e) {
            e.getCause().printStackTrace();
            System.exit(e.getCause() instanceof TestAbortedException ? ABORTED : 1);
        }
    }
}
