/** A sampling profiler that is a library. Start at {@link dev.sonde.Sonde}. */
module dev.sonde {
    requires static org.assertj.core;
    requires static org.jspecify;

    exports dev.sonde;
    exports dev.sonde.assertj;
    exports dev.sonde.sample;

    // Without this, the JVM aborts when the jar is both an agent and on the module path.
    exports dev.sonde.command to
            java.instrument;
}
