/** A sampling profiler that is a library. Start at {@link dev.sonde.Sonde}. */
module dev.sonde {
    requires static java.instrument;
    requires static java.management;
    requires static jdk.attach;
    requires static jdk.jfr;
    requires static jdk.management;
    requires static org.assertj.core;
    requires static org.jspecify;
    requires static org.junit.jupiter.api;
    requires static org.junit.platform.launcher;

    exports dev.sonde;
    exports dev.sonde.assertj;
    exports dev.sonde.junit;
    exports dev.sonde.sample;

    // JUnit makes the extension by reflection. Its listener is not provided here, since a module that provides a
    // service cannot be resolved without that service's module.
    opens dev.sonde.junit;

    // Without this, the JVM aborts when the jar is both an agent and on the module path.
    exports dev.sonde.cli to
            java.instrument;
}
