package dev.sonde.codec.otlp;

import dev.sonde.model.Units;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/** Tells the user what became of the requests, without filling the program's log while a collector is down. */
final class FailureLog {
    private static final int MAX_LINES = 8;

    private final Collector collector;
    private final Consumer<String> log;

    /** What has been said since the collector last took a request. */
    private final Set<String> said = new HashSet<>();

    private long dropped;
    private boolean warned;
    private boolean ended;

    FailureLog(Collector collector, Consumer<String> log) {
        this.collector = collector;
        this.log = log;
    }

    synchronized void delayed(String cause) {
        sayOnce("Cannot push to " + collector + ": " + cause + ". Sonde tries again while the program runs.");
    }

    synchronized void dropped(int requests, String cause) {
        dropped += requests;
        sayOnce("Dropping profiles for " + collector + ": " + cause + '.');
    }

    /** @param warning what the collector had to say although it took everything, or nothing */
    synchronized void delivered(String warning) {
        if (!said.isEmpty() && !ended) {
            log.accept("Pushing to " + collector + " works again." + (dropped == 0 ? "" : ' ' + count()));
            said.clear();
            dropped = 0;
        }
        if (!warning.isEmpty() && !warned && !ended) {
            log.accept(collector + " took a profile with a warning" + warning + '.');
            warned = true;
        }
    }

    synchronized void end(int unsent) {
        dropped += unsent;
        ended = true;
        if (dropped > 0) {
            log.accept("Not all profiles reached " + collector + " before the program ended. " + count());
        }
    }

    private String count() {
        return "Requests dropped: " + Units.count(dropped) + '.';
    }

    private void sayOnce(String line) {
        if (!ended && said.size() < MAX_LINES && said.add(line)) {
            log.accept(line);
        }
    }
}
