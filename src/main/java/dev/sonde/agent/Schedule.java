package dev.sonde.agent;

import dev.sonde.recording.Recordings;
import dev.sonde.recording.ShutdownSteps;
import java.lang.instrument.Instrumentation;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Starts the agent's recording after its delay, and finishes it after its duration or at the JVM's exit. */
final class Schedule implements Runnable {
    private final AgentOptions options;
    private final @Nullable Instrumentation instrumentation;
    private final Messages messages;
    private @Nullable Runnable finish;
    private boolean hasEnded;

    private Schedule(AgentOptions options, @Nullable Instrumentation instrumentation, Messages messages) {
        this.options = options;
        this.instrumentation = instrumentation;
        this.messages = messages;
    }

    static void begin(AgentOptions options, @Nullable Instrumentation instrumentation, Messages messages) {
        Schedule schedule = new Schedule(options, instrumentation, messages);
        Thread atExit = new Thread(schedule, "sonde-finish");
        Recordings.leaveOut(atExit);
        if (options.delay().isZero()) {
            schedule.start();
        }
        Runtime.getRuntime().addShutdownHook(atExit);
        if (options.delay().isZero()) {
            ShutdownSteps.moveBehindOtherHooks(atExit);
        }
        if (!options.delay().isZero() || options.duration() != null) {
            Thread timer = new Thread(() -> schedule.follow(atExit), "sonde-schedule");
            timer.setDaemon(true);
            Recordings.leaveOut(timer);
            timer.start();
        }
    }

    private void follow(Thread atExit) {
        try {
            if (!options.delay().isZero()) {
                sleep(options.delay());
                start();
                ShutdownSteps.moveBehindOtherHooks(atExit);
            }
            if (options.duration() != null) {
                sleep(options.duration());
                run();
            }
        } catch (RuntimeException | LinkageError e) {
            messages.failure(e);
        }
    }

    /** Some hosts interrupt every thread. */
    private static void sleep(Duration time) {
        for (long start = System.nanoTime(); System.nanoTime() - start < time.toNanos(); ) {
            LockSupport.parkNanos(time.toNanos() - (System.nanoTime() - start));
            var _ = Thread.interrupted();
        }
    }

    private synchronized void start() {
        if (hasEnded) {
            return;
        }
        hasEnded = true; // if it fails, there is nothing to say at the exit
        Triggers triggers = options.triggers();
        if (options.fleet().isPeriodic()) {
            finish = PeriodicRecording.start(options, instrumentation, messages)::finish;
        } else if (triggers != null) {
            AgentRecording recording = AgentRecording.start(options, instrumentation, messages);
            finish = TriggeredRecording.start(recording, options, triggers, messages)::finish;
        } else {
            finish = WholeRecording.start(
                    AgentRecording.start(options, instrumentation, messages), options.output(), messages);
        }
        hasEnded = false;
    }

    /** Finishes, unless that has been done. */
    @Override
    public synchronized void run() {
        if (!hasEnded) {
            hasEnded = true;
            if (finish == null) {
                messages.say("The program ended before the delay did, so nothing was recorded.");
            } else {
                finish.run();
            }
        }
    }
}
