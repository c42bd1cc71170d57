package dev.sonde.suite;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** JUnit makes one for every run that has Sonde on its class path. Without the property, it loads no more of Sonde. */
public final class SuiteListener implements TestExecutionListener {
    private static final String PROPERTY = "sonde.tests";

    private volatile @Nullable Suite suite;

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        String text = setting(plan);
        if (!text.isBlank()) {
            try {
                suite = new Suite(plan, TestSettings.parse(text));
            } catch (RuntimeException e) {
                tell("The tests run without profiles. " + PROPERTY + '=' + text + ": ", e);
            }
        }
    }

    private static String setting(TestPlan plan) {
        try {
            return plan.getConfigurationParameters().get(PROPERTY).orElse("");
        } catch (NoSuchMethodError _) { // before JUnit 5.8
            return System.getProperty(PROPERTY, "");
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        Suite running = suite;
        if (running != null && test.isTest()) {
            running.start(test);
        }
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        Suite running = suite;
        if (running != null) {
            running.stop(test, result);
        }
    }

    @Override
    public void testPlanExecutionFinished(TestPlan plan) {
        Suite ended = suite;
        suite = null;
        if (ended != null) {
            try {
                ended.finish().ifPresent(index -> System.err.println("sonde: The tests by cost: " + index.toUri()));
            } catch (RuntimeException e) {
                tell("", e);
            }
        }
    }

    private static void tell(String consequence, RuntimeException cause) {
        System.err.println("sonde: " + consequence + Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
    }
}
