package dev.sonde.agent;

import dev.sonde.config.RecordingConfig;
import dev.sonde.instrument.Instrumenter;
import dev.sonde.instrument.SpanPatterns;
import dev.sonde.model.ProfileData;
import dev.sonde.recording.RecordingGroup;
import dev.sonde.sample.Metric;
import java.lang.instrument.Instrumentation;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The recordings of an agent, at start-up or attached, with the methods that {@code spans=} times for them. */
public final class AgentRecording {
    private final RecordingGroup recordings;
    private final @Nullable Instrumenter instrumenter;
    private @Nullable Messages messages;
    private Set<String> said = Set.of();

    private AgentRecording(RecordingGroup recordings, @Nullable Instrumenter instrumenter) {
        this.recordings = recordings;
        this.instrumenter = instrumenter;
    }

    /** Instruments first, so that the work of it is in no profile. */
    public static AgentRecording start(
            List<RecordingConfig> requests, @Nullable String spans, @Nullable Instrumentation instrumentation) {
        if (spans == null) {
            return new AgentRecording(RecordingGroup.start(requests), null);
        }
        if (instrumentation == null) {
            throw new UnsupportedOperationException("spans= needs a Java agent. Load Sonde with -javaagent.");
        }
        Instrumenter instrumenter = Instrumenter.start(new SpanPatterns(spans), instrumentation);
        try {
            return new AgentRecording(RecordingGroup.start(requests), instrumenter);
        } catch (RuntimeException | Error e) {
            instrumenter.close();
            throw e;
        }
    }

    /** The same, but it prints each warning about {@code spans=} once, unless a summary will. */
    static AgentRecording start(AgentOptions options, @Nullable Instrumentation instrumentation, Messages messages) {
        AgentRecording recording = start(options.requests(), options.spans(), instrumentation);
        boolean inSummary = options.output().summary() && options.triggers() == null;
        recording.messages = inSummary ? null : messages;
        return recording;
    }

    public List<ProfileData> snapshot() {
        return warned(recordings.snapshot());
    }

    List<ProfileData> snapshotWithoutCollection() {
        return recordings.snapshotWithoutCollection();
    }

    List<Metric> metrics() {
        return recordings.metrics();
    }

    List<ProfileData> turn() {
        return warned(recordings.turn());
    }

    public List<ProfileData> stop() {
        return warned(recordings.stop());
    }

    /** After the stop, in a JVM that goes on. */
    public void restoreMethods() {
        if (instrumenter != null) {
            instrumenter.close();
        }
    }

    private List<ProfileData> warned(List<ProfileData> profiles) {
        if (instrumenter == null) {
            return profiles;
        }
        List<String> warnings = instrumenter.warnings();
        for (String warning : warnings) {
            if (messages != null && !said.contains(warning)) {
                messages.say(warning);
            }
        }
        said = Set.copyOf(warnings);
        return profiles.stream().map(data -> data.warned(warnings)).toList();
    }
}
