package dev.sonde.junit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.DynamicContainer.dynamicContainer;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sonde.Recorder;
import dev.sonde.model.ProfileData;
import dev.sonde.testing.Work;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.Timeout.ThreadMode;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests for {@link dev.sonde.testing.Launch} to run. Some fail on purpose. */
final class Subjects {
    static final String HOSTILE = "../../<script>alert('é')</script>\\" + "x".repeat(500);

    private Subjects() {}

    @Profiled
    static class Kinds {
        @BeforeEach
        void setUp() {
            Work.burn(5);
        }

        @Test
        void plain() {
            Work.burn(60);
        }

        @Test
        void spawning() throws InterruptedException {
            Thread.ofPlatform().name("child").start(() -> Work.burn(60)).join();
        }

        @Test
        @Profiled("cpu:2ms")
        void failing() {
            Work.burn(60);
            throw new IllegalStateException("its own");
        }

        @Test
        @Profiled("cpu,intreval=1ms")
        void misspelt() {}

        @RepeatedTest(value = 2, name = "repeated")
        void repeated() {
            Work.burn(60);
        }

        @ParameterizedTest(name = "parameterized {0}")
        @ValueSource(ints = {40, 160})
        void parameterized(int millis, Recorder recorder) {
            Work.burn(millis);
            System.out.println(
                    "total\tparameterized " + millis + '\t' + recorder.stop().total());
        }

        @TestFactory
        Stream<DynamicNode> factory() {
            return Stream.of(
                    dynamicContainer("group", List.of(dynamicTest("dynamic", () -> Work.burn(60)))),
                    dynamicTest(HOSTILE, () -> {}),
                    dynamicTest(HOSTILE, () -> {}));
        }

        @Test
        @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = ThreadMode.SEPARATE_THREAD)
        void elsewhere() {
            Work.burn(60);
        }

        @Test
        @Timeout(value = 1, unit = TimeUnit.MINUTES, threadMode = ThreadMode.SEPARATE_THREAD)
        void takingElsewhere(Recorder recorder) {
            Work.burn(60);
        }

        @Test
        @Profiled("wall")
        @Timeout(value = 300, unit = TimeUnit.MILLISECONDS, threadMode = ThreadMode.SEPARATE_THREAD)
        void stuck(Recorder recorder) {
            new Phaser(2).arriveAndAwaitAdvance();
        }

        @Test
        @Timeout(value = 100, unit = TimeUnit.MILLISECONDS)
        void interrupted() throws InterruptedException {
            new CountDownLatch(1).await();
        }

        @Nested
        class Inner {
            private Recorder first;

            @BeforeEach
            void prepare(Recorder recorder) {
                first = recorder;
                Work.burn(60);
            }

            @Test
            void nested() {}

            @AfterEach
            void check(Recorder recorder) {
                assertSame(first, recorder);
            }
        }
    }

    @Profiled
    static class TooEarly {
        @BeforeAll
        static void prepare(Recorder recorder) {}

        @Test
        void never() {}
    }

    @Profiled
    static class Outcomes {
        @Test
        void passing() {}

        @Test
        void failing() {
            throw new IllegalStateException("its own");
        }

        @Test
        void aborting() {
            abort("not today");
        }
    }

    /** Each test blocks until all have begun, so that JUnit's pool makes the next worker in the middle of it. */
    static class Parallel {
        private static final CompletableFuture<Void> BEGUN = new CompletableFuture<>();
        private static final CompletableFuture<Void> MEASURED = new CompletableFuture<>();
        private static final CountDownLatch LEFT = new CountDownLatch(5);

        private static void together() {
            LEFT.countDown();
            if (LEFT.getCount() == 0) {
                BEGUN.complete(null);
            }
            BEGUN.join();
            Work.burn(250);
        }

        /** Saving a test's page is work outside any task, so it waits until that has been measured. */
        private static void besideNorth() {
            together();
            MEASURED.join();
        }

        @Test
        @Profiled
        void north(Recorder recorder) {
            together();
            double outOfScope = ProfileData.behind(recorder.stop().trust())
                    .provenance()
                    .outOfScope()
                    .share();
            MEASURED.complete(null);
            System.out.println("strays\tnorth\t" + outOfScope);
        }

        @Test
        @Profiled
        void south() {
            besideNorth();
        }

        @Test
        @Profiled
        void east() {
            besideNorth();
        }

        @Test
        @Profiled
        void west() {
            besideNorth();
        }

        @Test
        void unprofiled() {
            besideNorth();
        }
    }

    static class Plain {
        @Test
        void light() {
            Work.burn(40);
        }

        @Test
        void heavy() {
            Work.burn(400);
        }

        @TestFactory
        Stream<DynamicNode> factory() {
            return Stream.of(dynamicTest(HOSTILE, () -> {
                Work.burn(40);
                throw new IllegalStateException("its own");
            }));
        }
    }

    static class Other {
        @Test
        void other() {
            Work.burn(40);
        }
    }

    static class Untouched {
        @Test
        void untouched() throws Exception {
            Stream<String> threads =
                    Thread.getAllStackTraces().keySet().stream().map(Thread::getName);
            Stream<String> mappings =
                    OS.LINUX.isCurrentOs() ? Files.readAllLines(Path.of("/proc/self/maps")).stream() : Stream.of();

            assertEquals(
                    List.of(),
                    Stream.concat(threads, mappings)
                            .filter(line -> line.startsWith("sonde-") || line.contains("libsonde"))
                            .toList());
        }
    }
}
