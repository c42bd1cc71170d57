package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.lang.Thread.State;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SummaryTest {
    private static final String PARK = " java.util.concurrent.locks.LockSupport.park !jdk.internal.misc.Unsafe.park";

    private final TestProfiles make = new TestProfiles();

    /** @param stack from the root; {@code !} marks a native method, {@code =} a class, and {@code :} a line */
    private Event sample(long millis, String thread, State state, String stack) {
        Frame[] frames = Stream.of(stack.split(" ", -1)).map(SummaryTest::frame).toArray(Frame[]::new);
        Origin origin = new Origin(thread.hashCode(), thread, state, Map.of());
        return new Event(make.stack(frames), millis * MS, millis, 0, origin, Flaw.NONE);
    }

    private Event sample(long millis, String stack) {
        return sample(millis, "main", State.RUNNABLE, stack);
    }

    private static Frame frame(String word) {
        if (word.startsWith("=") || word.startsWith("[")) {
            return Frame.function(
                    word.replace("=", "").replace('_', ' '), word.startsWith("=") ? Kind.TYPE : Kind.STUB);
        }
        String[] parts = word.replace("!", "").split("(?<!:):(?!:)", -1);
        Frame frame = TestProfiles.frame(parts[0]);
        return frame.at(
                parts.length > 1 ? Integer.parseInt(parts[1]) : -1, word.startsWith("!") ? Kind.NATIVE : frame.kind());
    }

    private static List<String> summary(Metric metric, Event... events) {
        ProfileData cpu = dataset(events);
        ProfileData data = new ProfileData(metric, MS, cpu.start(), cpu.duration(), cpu.events(), cpu.provenance());
        return new Summary(data)
                .text()
                .lines()
                .map(line -> line.strip().replaceAll("  +", " | "))
                .toList();
    }

    @Test
    void ownMethodsAreChargedWithWhatTheyCallAndTheTotalIsSplit() {
        assertThat(summary(
                        Metric.CPU,
                        sample(
                                40,
                                "com.acme.Main.main:3 com.acme.Orders.total:42 org.h2.Statement.execute java.util.HashMap.get"),
                        sample(10, "com.acme.Main.main:3 com.acme.Orders.total:44"),
                        sample(
                                15,
                                "com.acme.Main.main:4 java.util.List.forEach com.acme.Main$$Lambda.accept com.acme.Main.lambda$main$0:5"),
                        sample(5, "java.lang.Thread.run org.h2.Writer.run"),
                        sample(20, "C2 CompilerThread0", State.RUNNABLE, "start_thread Compile::Optimize"),
                        sample(
                                8,
                                "",
                                State.RUNNABLE,
                                "start_thread WorkerThread::run G1ParScanThreadState::trim_queue"),
                        sample(2, "VM Periodic Task", State.RUNNABLE, "start_thread")))
                .containsSequence(
                        "Program 70.0%, JIT 20.0%, collector 8.0%, rest 2.0%",
                        "Own code: guessed from the packages: com.acme",
                        "",
                        "Share | Time | Own method and hottest line | Spent in",
                        "50.0% | 50 ms | com.acme.Orders.total:42 | Statement.execute (80%)",
                        "15.0% | 15 ms | com.acme.Main.main:5 | itself",
                        "5.0% | 5 ms | (outside own code) | org.h2",
                        "");
    }

    @ParameterizedTest
    @CsvSource({
        "TIMED_WAITING, java.lang.Thread.sleep !java.lang.Thread.sleepNanos0, a sleep in Thread.sleep",
        "RUNNABLE, org.h2.Client.ask sun.nio.ch.NioSocketImpl.read !sun.nio.ch.SocketDispatcher.read0, a socket in Client.ask",
        "WAITING, java.net.Socket.read sun.nio.ch.NioSocketImpl.park" + PARK + ", a socket in Socket.read",
        "WAITING, java.util.concurrent.ArrayBlockingQueue.take" + PARK + ", a queue in ArrayBlockingQueue.take",
        "WAITING, java.util.concurrent.locks.ReentrantLock.lock" + PARK + ", a lock in ReentrantLock.lock",
        "WAITING, java.util.concurrent.Semaphore.acquire" + PARK + ", a permit in Semaphore.acquire",
        "BLOCKED, java.util.Vector.add, a lock in Vector.add",
        "RUNNABLE, [GC_pause], a GC pause",
        "WAITING, java.util.concurrent.FutureTask.get" + PARK + ", a future in FutureTask.get"
    })
    void aWaitNamesTheOwnCallAndWhatItWaitsFor(State state, String callees, String cause) {
        assertThat(summary(Metric.WALL, sample(10, "main", state, "app.Main.fetch:7 " + callees)))
                .contains("100.0% | 10 ms | app.Main.fetch:7 | waiting for " + cause);
    }

    @Test
    void idlePoolThreadsAndAWaitForTheWorkersStandApart() {
        String pool = "java.lang.Thread.run java.util.concurrent.ThreadPoolExecutor.runWorker ";
        String idle =
                pool + "java.util.concurrent.ThreadPoolExecutor.getTask java.util.concurrent.LinkedBlockingQueue.take";

        assertThat(summary(
                        Metric.WALL,
                        sample(
                                20,
                                "main",
                                State.WAITING,
                                "app.Main.main:9 java.lang.Thread.join !java.lang.Object.wait0"),
                        sample(
                                15,
                                "pool-1",
                                State.RUNNABLE,
                                pool + "app.Job.run:2 java.util.concurrent.ArrayBlockingQueue.offer"),
                        sample(25, "pool-2", State.WAITING, idle + PARK),
                        sample(40, "pool-3", State.WAITING, idle + PARK)))
                .containsSequence(
                        "15.0% | 15 ms | app.Job.run:2 | ArrayBlockingQueue.offer",
                        "20.0% | 20 ms | (waiting for the threads above) | in app.Main.main:9",
                        "65.0% | 65 ms | (idle pool threads)");
    }

    @Test
    void locksAndAllocationsNameTheirClasses() {
        assertThat(summary(Metric.LOCK, sample(10, "app.Cache.get:5 java.util.Hashtable.get =java.util.Hashtable")))
                .contains("100.0% | 10 ms | app.Cache.get:5 | monitor of Hashtable");
        assertThat(summary(Metric.ALLOC, sample(10, "app.Cache.key:6 java.lang.String.getBytes =byte[]")))
                .contains("100.0% | 9.54 MB | app.Cache.key:6 | byte[] in String.getBytes");
    }

    @ParameterizedTest
    @CsvSource({
        "app.Main.lambda$slow$0, app.Main.slow",
        "app.MainKt.slow$lambda$0$lambda$1, app.MainKt.slow",
        "app.MainKt$slow$2$1.invokeSuspend, app.MainKt.slow",
        "app.Shop$Cart$slow$1.invoke, app.Shop$Cart.slow",
        "app.Shop.slow$suspendImpl, app.Shop.slow",
        "app.Main$.$anonfun$slow$1$adapted, app.Main.slow",
        "app.Main$.slow$$anonfun$1, app.Main.slow",
        "app.Main$.slow, app.Main.slow",
        "app.Main$1.run, app.Main$1.run"
    })
    void aCompilersPiecesCountForTheMethodInWhichTheyWereWritten(String frame, String method) {
        assertThat(summary(Metric.CPU, sample(10, frame))).contains("100.0% | 10 ms | " + method + " | itself");
    }

    @Test
    void aLambdaThatHasOnlyANumberCountsForItsCallerInTheSameClass() {
        assertThat(summary(Metric.CPU, sample(10, "app.Main$.slow:5 scala.List.map app.Main$.$anonfun$2:6")))
                .contains("100.0% | 10 ms | app.Main.slow:6 | itself");
    }

    @Test
    void withoutOwnCodeItListsAllMethodsAndSaysSo() {
        assertThat(summary(Metric.CPU, sample(10, "org.h2.Server.main java.util.HashMap.get")))
                .contains("100.0% | 100.0% | 10 ms | java.util.HashMap.get")
                .anyMatch(line -> line.contains("app=PATTERN"));
    }

    @Test
    void whateverTheProfileItFitsOneScreen() {
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            Event event = sample(
                    100 + i,
                    "com.acme." + "deep.".repeat(i) + "Type" + "X".repeat(3 * i) + ".run:12345 org.h2.Y"
                            + "y".repeat(4 * i) + ".z");
            events.add(new Event(
                    event.stack(),
                    event.weight(),
                    100_000,
                    0,
                    event.origin(),
                    List.of(Flaw.values()).get(i % Flaw.values().length)));
        }
        events.add(sample(9, "java.lang.Thread.run org.h2.Writer.run"));
        List<String> sentences = List.of("word ".repeat(200), "w".repeat(300), "Short.");
        String text = new Summary(dataset(
                        new Provenance(Map.of(Loss.NO_TICK, MS), sentences, sentences), events.toArray(Event[]::new)))
                .text();

        assertThat(text.lines()).hasSizeLessThanOrEqualTo(25).allMatch(line -> line.length() <= 100);
        assertThat(text).contains(".run:12345", "Trust: ", "more in trust()");
    }
}
