package dev.sonde.testing;

import java.util.Arrays;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.reporting.ReportEntry;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs test classes, and prints a line for each result and report entry. {@code key=value} is a parameter. */
public final class Launch implements TestExecutionListener {
    public static void main(String[] arguments) {
        var request = LauncherDiscoveryRequestBuilder.request();
        for (String argument : arguments) {
            String[] parameter = argument.split("=", 2);
            if (parameter.length == 2) {
                request.configurationParameter(parameter[0], parameter[1]);
            } else {
                request.selectors(DiscoverySelectors.selectClass(argument));
            }
        }
        LauncherFactory.create().execute(request.build(), new Launch());
        // A test that has timed out may still hold a thread.
        System.exit(0);
    }

    @Override
    public void reportingEntryPublished(TestIdentifier test, ReportEntry entry) {
        entry.getKeyValuePairs().forEach((key, value) -> print(key, test, value));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest() || result.getThrowable().isPresent()) {
            String failure = result.getThrowable()
                    .map(thrown -> thrown + " " + Arrays.toString(thrown.getSuppressed()))
                    .orElse("");
            print(result.getStatus().name(), test, failure);
        }
    }

    private static void print(String kind, TestIdentifier test, String detail) {
        System.out.println(
                String.join("\t", kind, test.getDisplayName(), detail).replace('\n', ' '));
    }
}
