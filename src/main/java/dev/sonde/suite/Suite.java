package dev.sonde.suite;

import dev.sonde.Settings;
import dev.sonde.config.RecordingConfig;
import dev.sonde.label.Labels;
import dev.sonde.recording.Recording;
import dev.sonde.recording.Recordings;
import dev.sonde.report.suite.ReportFolder;
import dev.sonde.report.suite.SuiteReport;
import dev.sonde.report.suite.TestCase;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Gives each test of a plan a recorder, on the thread that runs it. */
final class Suite {
    private final TestPlan plan;
    private final RecordingConfig.Scope scope;
    private final SuiteReport report = new SuiteReport(ReportFolder.path());
    private final Map<TestIdentifier, Recording> running = new ConcurrentHashMap<>();

    /** No test waits for the engine, so its samples are fetched later. */
    private final Queue<Ended> ended = new ArrayDeque<>();

    /** Records a task that no thread is in. It keeps the clocks running, which each test would otherwise restart. */
    private final Recording anchor;

    private record Ended(TestCase test, Recording recording) {}

    Suite(TestPlan plan, Settings settings) {
        RecordingConfig request = RecordingConfig.parse(settings.toString());
        this.plan = plan;
        scope = Objects.requireNonNull(request.scope());
        try (var _ = Labels.capture().enter()) {
            anchor = Recordings.start(request.withScope(RecordingConfig.Scope.TASK));
        }
    }

    void start(TestIdentifier test) {
        running.put(test, anchor.branch(scope));
    }

    void stop(TestIdentifier test, TestExecutionResult result) {
        Recording recording = running.remove(test);
        if (recording != null) {
            recording.end();
            synchronized (ended) {
                ended.add(new Ended(describe(test, result), recording));
                collect(false);
            }
        }
    }

    private void collect(boolean waiting) {
        while (!ended.isEmpty() && (waiting || ended.element().recording.isFinished())) {
            Ended next = ended.remove();
            report.add(next.test, next.recording.stop());
        }
    }

    /** The index, if any test ran. */
    Optional<Path> finish() {
        try {
            running.values().forEach(Recording::stop);
            synchronized (ended) {
                collect(true);
            }
        } finally {
            anchor.stop();
        }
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
