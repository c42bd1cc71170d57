package dev.sonde.suite;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** JUnit makes one for every run that has Sonde on its class path. Without the property, it starts nothing. */
public final class SuiteListener implements TestExecutionListener {
    private static final String PROPERTY = "sonde.tests";

    private volatile @Nullable Suite suite;
    private volatile @Nullable ParallelTestScopes neighbours;

    @Override
    public void testPlanExecutionStarted(TestPlan plan) {
        boolean parallel = setting(plan, "junit.jupiter.execution.parallel.enabled")
                .strip()
                .equalsIgnoreCase("true");
        neighbours = parallel ? new ParallelTestScopes() : null;
        String text = setting(plan, PROPERTY);
        if (!text.isBlank()) {
            try {
                suite = new Suite(plan, TestSettings.parse(text));
            } catch (RuntimeException e) {
                tell("The tests run without profiles. " + PROPERTY + '=' + text + ": ", e);
            }
        }
    }

    private static String setting(TestPlan plan, String key) {
        try {
            return plan.getConfigurationParameters().get(key).orElse("");
        } catch (NoSuchMethodError _) { // before JUnit 5.8
            return System.getProperty(key, "");
        }
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        ParallelTestScopes others = neighbours;
        if (others != null && test.isTest()) {
            others.start(test);
        }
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
        ParallelTestScopes others = neighbours;
        if (others != null) {
            others.stop(test);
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
