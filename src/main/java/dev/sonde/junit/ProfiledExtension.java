package dev.sonde.junit;

import dev.sonde.Recorder;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.DynamicTestInvocationContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.InvocationInterceptor;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.ReflectiveInvocationContext;

/** Ties a {@link ProfiledTest} to each step in the life of a test. */
final class ProfiledExtension
        implements BeforeEachCallback, ParameterResolver, InvocationInterceptor, AfterEachCallback {
    private static final Namespace NAMESPACE = Namespace.create(ProfiledExtension.class);

    @Override
    public void beforeEach(ExtensionContext context) {
        context.getStore(NAMESPACE).put(ProfiledTest.class, new ProfiledTest(context));
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Recorder.class;
    }

    @Override
    public Recorder resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return test(context).recorder();
    }

    @Override
    public void interceptTestMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        test(context).run(invocation);
    }

    @Override
    public void interceptTestTemplateMethod(
            Invocation<Void> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        test(context).run(invocation);
    }

    @Override
    public <T> T interceptTestFactoryMethod(
            Invocation<T> invocation, ReflectiveInvocationContext<Method> method, ExtensionContext context)
            throws Throwable {
        return test(context).run(invocation);
    }

    /** A dynamic test has no callbacks of its own. */
    @Override
    public void interceptDynamicTest(
            Invocation<Void> invocation, DynamicTestInvocationContext dynamic, ExtensionContext context)
            throws Throwable {
        ProfiledTest test = new ProfiledTest(context);
        try {
            test.run(invocation);
        } finally {
            test.publish();
        }
    }

    /** It comes also after a timeout that has left the test running on another thread. */
    @Override
    public void afterEach(ExtensionContext context) {
        ProfiledTest test = find(context);
        if (test != null) {
            test.publish();
        }
    }

    private static ProfiledTest test(ExtensionContext context) {
        ProfiledTest test = find(context);
        if (test == null) {
            throw new ParameterResolutionException("There is no Recorder here, since no profiled test has begun."
                    + " Take it as a parameter of the test, or of a @BeforeEach or @AfterEach method.");
        }
        return test;
    }

    private static @Nullable ProfiledTest find(ExtensionContext context) {
        return context.getStore(NAMESPACE).get(ProfiledTest.class, ProfiledTest.class);
    }
}
