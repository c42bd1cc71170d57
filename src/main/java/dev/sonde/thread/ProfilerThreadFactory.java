package dev.sonde.thread;

import java.util.concurrent.ThreadFactory;

/** Makes threads for Sonde's work beside a recording: daemons that are in no profile, and count as Sonde's own cost. */
public final class ProfilerThreadFactory implements ThreadFactory {
    private final String job;

    /** The threads may start only once a recording has. */
    public ProfilerThreadFactory(String job) {
        this.job = job;
    }

    @Override
    public Thread newThread(Runnable task) {
        return new ProfilerThread(job) {
            @Override
            protected void work() {
                task.run();
            }
        };
    }
}
