package dev.sonde.junit;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.report.suite.ReportFolder;
import dev.sonde.suite.TestSettings;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.InvocationInterceptor.Invocation;
import org.junit.platform.commons.support.AnnotationSupport;

/** The recording of one test. It starts as late as it can, to keep JUnit's own work out of a short profile. */
final class ProfiledTest {
    private final ExtensionContext context;
    private final Settings settings;
    private @Nullable Recorder recorder;

    ProfiledTest(ExtensionContext context) {
        this.context = context;
        String text = nearest(context, level -> AnnotationSupport.findAnnotation(level.getElement(), Profiled.class))
                .map(Profiled::value)
                .orElse("cpu");
        try {
            settings = TestSettings.parse(text);
        } catch (IllegalArgumentException e) {
            throw new ExtensionConfigurationException("@Profiled(\"" + text + "\"): " + e.getMessage(), e);
        }
    }

    synchronized Recorder recorder() {
        if (recorder == null) {
            recorder = Sonde.start(settings);
        }
        return recorder;
    }

    <T> T run(Invocation<T> invocation) throws Throwable {
        try (var _ = recorder()) {
            return invocation.proceed();
        }
    }

    /** Saves the flame graph. A failure to do so is told, but is not the test's. */
    synchronized void publish() {
        if (recorder == null) {
            return;
        }
        try {
            Profile profile = recorder.stop();
            Path file = ReportFolder.claim(name(), "html");
            profile.save(file);
            context.publishReportEntry("sonde.profile", file.toString());
        } catch (RuntimeException e) {
            String problem = Objects.requireNonNullElse(e.getMessage(), e.toString());
            System.err.println("sonde: " + problem);
            context.publishReportEntry("sonde.error", problem);
        }
    }

    private String name() {
        String type = nearest(context, ExtensionContext::getTestClass)
                .map(Class::getName)
                .orElse("");
        String method = nearest(context, ExtensionContext::getTestMethod)
                .map(Method::getName)
                .orElse("");
        String shown = context.getDisplayName();
        return type + '.' + method + (shown.startsWith(method + '(') ? "" : ' ' + shown);
    }

    private static <T> Optional<T> nearest(ExtensionContext context, Function<ExtensionContext, Optional<T>> find) {
        return find.apply(context).or(() -> context.getParent().flatMap(parent -> nearest(parent, find)));
    }
}
