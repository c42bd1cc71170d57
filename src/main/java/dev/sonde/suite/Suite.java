package dev.sonde.suite;

import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.format.ReportFolder;
import dev.sonde.format.SuiteReport;
import dev.sonde.format.TestCase;
import dev.sonde.label.Labels;
import dev.sonde.store.Dataset;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Gives each test of a plan a recorder, on the thread that runs it. */
final class Suite {
    private final TestPlan plan;
    private final Settings settings;
    private final SuiteReport report = new SuiteReport(ReportFolder.path());
    private final Map<TestIdentifier, Recorder> running = new ConcurrentHashMap<>();

    /** Records a task that no thread is in. It keeps the clocks running, which each test would otherwise restart. */
    private final Recorder anchor;

    Suite(TestPlan plan, Settings settings) {
        this.plan = plan;
        this.settings = settings;
        try (var _ = Labels.capture().enter()) {
            anchor = Sonde.start(settings.thisTask());
        }
    }

    void start(TestIdentifier test) {
        running.put(test, Sonde.start(settings));
    }

    void stop(TestIdentifier test, TestExecutionResult result) {
        Recorder recorder = running.remove(test);
        if (recorder != null) {
            Dataset data = Dataset.behind(recorder.stop().trust());
            report.add(describe(test, result), data);
        }
    }

    /** The index, if any test ran. */
    Optional<Path> finish() {
        running.values().forEach(Recorder::close);
        anchor.close();
        return report.finish();
    }

    private TestCase describe(TestIdentifier test, TestExecutionResult result) {
        String outcome = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL
                ? ""
                : result.getStatus().name().toLowerCase(Locale.ROOT);
        String name = test.getDisplayName();
        TestIdentifier group = plan.getParent(test).orElse(test);
        while (true) {
            if (group.getSource().orElse(null) instanceof ClassSource type) {
                return new TestCase(test.getUniqueId(), group.getUniqueId(), type.getClassName(), name, outcome);
            }
            TestIdentifier outer = plan.getParent(group).orElse(null);
            if (outer == null || outer.getParentId().isEmpty()) {
                return new TestCase(test.getUniqueId(), group.getUniqueId(), group.getDisplayName(), name, outcome);
            }
            name = group.getDisplayName() + " > " + name;
            group = outer;
        }
    }
}
