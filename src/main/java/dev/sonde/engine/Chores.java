package dev.sonde.engine;

import java.util.concurrent.ThreadFactory;

/** Makes threads for Sonde's work beside a recording: daemons that are in no profile, and count as Sonde's own cost. */
public final class Chores implements ThreadFactory {
    private final String job;

    /** The threads may start only once a recording has. */
    public Chores(String job) {
        this.job = job;
    }

    @Override
    public Thread newThread(Runnable chore) {
        return new OwnThread(job) {
            @Override
            void work() {
                chore.run();
            }
        };
    }
}
