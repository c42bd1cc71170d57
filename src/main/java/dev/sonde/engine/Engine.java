package dev.sonde.engine;

/** The one way in to sampling. */
public final class Engine {
    private Engine() {}

    /**
     * Starts a recording, of the whole JVM unless the request says otherwise.
     *
     * @throws UnsupportedOperationException if this system or VM cannot be sampled as asked
     * @throws IllegalStateException if no clock can be started
     */
    public static Recording start(Request request) {
        Recording recording = EngineThread.call(sampler -> sampler.add(request));
        recording.begin();
        return recording;
    }
}
