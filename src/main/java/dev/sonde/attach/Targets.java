package dev.sonde.attach;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;

/** Finds JVMs. */
public final class Targets {
    private static final Duration PAUSE = Duration.ofMillis(50);

    private Targets() {}

    /** All that this user can see, but this one. */
    public static List<Target> all() {
        long own = ProcessHandle.current().pid();
        return ProcessHandle.allProcesses()
                .filter(process -> process.pid() != own)
                .map(process -> new Target(process.pid()))
                .filter(Target::isJvm)
                .sorted(Comparator.comparingLong(Target::pid))
                .toList();
    }

    public static boolean isPid(String text) {
        return text.matches("\\d{1,18}");
    }

    public static List<Target> named(String name) {
        return all().stream().filter(target -> target.isNamed(name)).toList();
    }

    /**
     * The JVM with this pid or name.
     *
     * @throws IllegalStateException if there is not exactly one, or it cannot be attached to
     */
    public static Target find(String pidOrName) {
        if (isPid(pidOrName)) {
            return fit(Long.parseLong(pidOrName));
        }
        List<Target> found = named(pidOrName);
        if (found.isEmpty()) {
            throw new IllegalStateException("No JVM is named '" + pidOrName + "'. Run attach alone to list the JVMs.");
        }
        if (found.size() > 1) {
            throw new IllegalStateException(found.size() + " JVMs are named '" + pidOrName + "'. Give one's pid: "
                    + found.stream().map(target -> Long.toString(target.pid())).collect(Collectors.joining(", "))
                    + '.');
        }
        return fit(found.getFirst().pid());
    }

    /** Gives a JVM that was only just started the time to get ready. */
    static Target fit(long pid) {
        long start = System.nanoTime();
        while (true) {
            Target target = new Target(pid);
            AttachRefusal obstacle = AttachRefusal.of(target);
            if (obstacle == null) {
                return target;
            }
            if (System.nanoTime() - start >= obstacle.gracePeriod().toNanos()) {
                throw new IllegalStateException(obstacle.sentence());
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }
}
