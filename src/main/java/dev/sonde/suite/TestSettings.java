package dev.sonde.suite;

import dev.sonde.Settings;
import dev.sonde.config.RecordingConfig;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.util.regex.Pattern;

/** Reads settings text with the defaults that suit a test. */
public final class TestSettings {
    private static final Duration INTERVAL = Duration.ofMillis(1);
    private static final Pattern GIVES_INTERVAL = Pattern.compile(":|(?i:interval)\\s*=");

    private TestSettings() {}

    /** As {@link Settings#parse}, but of the task, and every millisecond, unless the text says otherwise. */
    public static Settings parse(String text) {
        RecordingConfig request = RecordingConfig.parse(text);
        Settings settings = Settings.parse(text);
        boolean clocked = request.metric() == Metric.CPU || request.metric() == Metric.WALL;
        if (clocked && !GIVES_INTERVAL.matcher(text).find()) {
            settings = settings.interval(INTERVAL);
        }
        return request.scope() == null ? settings.thisTask() : settings;
    }
}
