package dev.sonde.matrix;

import dev.sonde.Profile;
import dev.sonde.Recorder;
import dev.sonde.Settings;
import dev.sonde.Sonde;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Sample;
import dev.sonde.testing.Programs;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import workloads.Relay;
import workloads.Requests;

/** Samples work of which much is known, by each metric. Prints what Sonde gave up, and fails if an exact sample is wrong. */
public final class KnownAnswers {
    private static final Pattern STEPPED_DOWN = Pattern.compile("Sonde cannot read (.*?) on this VM");
    private static final Set<String> GIVEN_UP = new TreeSet<>();

    private KnownAnswers() {}

    public static void main(String[] arguments) throws InterruptedException {
        // Loads the classes, and has the JIT compile some.
        work();
        List<Recorder> recorders = List.of("cpu:500us", "wall:2ms", "lock", "alloc:16k").stream()
                .map(settings -> Sonde.start(Settings.parse(settings)))
                .toList();
        try (var _ = Sonde.label("known", "yes")) {
            work();
        }
        List<Profile> profiles = recorders.stream().map(Recorder::stop).toList();
        for (Profile profile : profiles) {
            String trust = profile.trust().details();
            STEPPED_DOWN.matcher(trust).results().forEach(match -> GIVEN_UP.add(match.group(1)));
        }
        profiles.forEach(profile -> check(profile.filter(sample -> sample.accuracy() == Sample.Accuracy.EXACT)));
        if (profiles.getFirst().share("Relay.fifth") == 0) {
            throw new AssertionError("The work was not seen: " + profiles.getFirst());
        }
        if (GIVEN_UP.isEmpty()
                && (profiles.get(1).share("Requests.waitForReply") == 0
                        || profiles.get(2).total() == 0)) {
            throw new AssertionError(
                    "Waiting was not seen, and nothing says why: " + profiles.get(1) + profiles.get(2));
        }
        System.out.println(GIVEN_UP.isEmpty() ? "no step down" : "without " + String.join(", ", GIVEN_UP));
        Runtime.getRuntime().halt(0);
    }

    private static void work() throws InterruptedException {
        Programs.relay(100);
        Requests.main(new String[] {"0.1", "40"});
        Object monitor = new BitSet();
        Thread waiter = Thread.ofPlatform().name("waiter").unstarted(() -> enter(monitor));
        synchronized (monitor) {
            waiter.start();
            Thread.sleep(50);
        }
        Work.join(waiter);
    }

    private static void enter(Object monitor) {
        synchronized (monitor) {
            Thread.onSpinWait();
        }
    }

    private static void check(Profile exact) {
        Predicate<Sample> inRelay = sample -> Samples.holds(sample, "laps");
        require("order", exact, inRelay, Programs::inOrder);
        require(
                "lines",
                exact,
                inRelay,
                sample -> sample.frames().stream()
                        .filter(frame -> frame.name().equals("workloads.Relay.second"))
                        .allMatch(frame -> frame.line() < 0 || frame.line() == Relay.LINE_OF_SECOND));
        require(
                "identity",
                exact,
                inRelay.and(
                        _ -> Collections.disjoint(GIVEN_UP, Set.of("Java frames", "compiled frames", "thread names"))),
                sample -> sample.threadName().equals("main") && sample.labels().equals(Map.of("known", "yes")));
        require(
                "frozen frames",
                exact,
                sample -> !Collections.disjoint(
                        Samples.names(sample.frames()),
                        Set.of("workloads.Requests.compute", "workloads.Requests.waitForReply")),
                sample -> Collections.frequency(Samples.names(sample.frames()), "workloads.Requests.layer") == 41);
        require(
                "lock",
                exact,
                sample -> sample.threadName().equals("waiter")
                        && sample.frames().getFirst().kind() == CallFrame.Kind.TYPE
                        && sample.state() == Thread.State.BLOCKED,
                sample -> Set.of("java.util.BitSet", "[unknown class]")
                        .contains(sample.frames().getFirst().name()));
    }

    /** Even the right layout gives a wrong stack now and then, so one, and one more in 200, may be. */
    private static void require(String what, Profile exact, Predicate<Sample> among, Predicate<Sample> right) {
        List<Sample> all = exact.samples().filter(among).toList();
        List<Sample> wrong = all.stream().filter(right.negate()).toList();
        if (wrong.size() > 1 + all.size() / 200) {
            throw new AssertionError(what + ": " + wrong.size() + " of " + all.size() + " exact samples of "
                    + exact.metric() + " are wrong, such as " + wrong.getFirst()
                    + wrong.getFirst().frames());
        }
    }
}
