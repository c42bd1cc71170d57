package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static dev.sonde.testing.Samples.holds;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNullPointerException;

import dev.sonde.sample.Sample;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Work;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Tag;
import workloads.Labelled;

@Tag(Obstacle.API)
class LabelsIT {
    /** The portable sampler's rounds may be 50 ms apart. */
    private static final int CHURNS = Obstacle.isAbsent() ? 600 : 2400;

    private static void work() {
        for (int i = 0; i < CHURNS; i++) {
            Work.churn();
        }
    }

    private static void first() {
        work();
    }

    private static void second() {
        work();
    }

    private static void third() {
        work();
    }

    private static void fourth() {
        work();
    }

    private static Set<Map<String, String>> labelsIn(String method, Profile profile) {
        return profile.samples()
                .filter(sample -> holds(sample, method) && holds(sample, "churn"))
                .map(Sample::labels)
                .collect(toSet());
    }

    /** The portable sampler has no frames for a virtual thread until Flight Recorder has started. */
    private static boolean isVirtualWork(Sample sample, String method) {
        return (holds(sample, method) && holds(sample, "churn"))
                || (!Obstacle.isAbsent() && holds(sample, "[virtual thread]"));
    }

    @Forked
    void labelsNestAndMayBeClosedTwiceOutOfOrderOrOnAnotherThread() {
        Profile profile = Sonde.profile(FAST, () -> {
            LabelScope route = Sonde.label("route", "/süche→");
            LabelScope user = Sonde.label("user", "ada");
            try (var _ = Sonde.label("route", "inner")) {
                first();
            }
            second();
            route.close();
            route.close();
            third();
            Work.join(Thread.startVirtualThread(user::close));
            fourth();
        });

        assertThat(labelsIn("first", profile)).containsExactly(Map.of("route", "inner", "user", "ada"));
        assertThat(labelsIn("second", profile)).containsExactly(Map.of("route", "/süche→", "user", "ada"));
        assertThat(labelsIn("third", profile)).containsExactly(Map.of("user", "ada"));
        assertThat(labelsIn("fourth", profile)).containsExactly(Map.of());
        assertThat(profile.byLabel("route")).containsOnlyKeys("inner", "/süche→");
        assertThatNullPointerException()
                .isThrownBy(() -> Sonde.label("key", null))
                .withMessage("value");
    }

    @Tag(Obstacle.CORE)
    @Forked("-XX:+UseZGC -Xmx128m")
    void aLabelStaysWithAVirtualThreadFromCarrierToCarrier() {
        assertThat(Labelled.rightShare(1)).isGreaterThan(0.99);
    }

    @Forked
    void whenALabelClosesAPlatformThreadLosesItButAVirtualThreadAndWrappedWorkKeepIt() throws Exception {
        Recorder recorder = Sonde.start(FAST);
        CountDownLatch closed = new CountDownLatch(1);
        try (ExecutorService pool = Executors.newSingleThreadExecutor()) {
            Thread virtual;
            Runnable wrapped;
            try (var _ = Sonde.label("request", "7")) {
                pool.submit(LabelsIT::first).get();
                wrapped = Sonde.wrap(LabelsIT::third);
                virtual = Thread.startVirtualThread(() -> {
                    ClocksIT.await(closed);
                    fourth();
                });
            }
            closed.countDown();
            pool.submit(wrapped).get();
            pool.submit(LabelsIT::second).get();
            virtual.join();
        }
        Profile profile = recorder.stop();

        for (String method : List.of("first", "third")) {
            assertThat(labelsIn(method, profile)).as(method).containsExactly(Map.of("request", "7"));
        }
        assertThat(profile.samples()
                        .filter(sample -> isVirtualWork(sample, "fourth"))
                        .map(Sample::labels))
                .containsOnly(Map.of("request", "7"));
        assertThat(labelsIn("second", profile)).containsExactly(Map.of());
    }

    @Forked
    void aTaskCoversItsThreadsAndWrappedWorkAndSaysFirstWhatRanElsewhere() throws Exception {
        try (ExecutorService pool = Executors.newSingleThreadExecutor(
                Thread.ofPlatform().name("shared-", 1).factory())) {
            pool.submit(() -> {}).get();

            Profile profile = Sonde.profile(FAST, () -> {
                Work.join(Thread.ofPlatform().start(() -> Work.join(Thread.startVirtualThread(LabelsIT::first))));
                Sonde.wrapExecutor(pool).submit(LabelsIT::second).get();
                CompletableFuture.supplyAsync(
                                Sonde.wrapSupplier(() -> {
                                    third();
                                    return 1;
                                }),
                                pool)
                        .get();
                pool.submit(() -> Work.burn(400)).get();
            });

            assertThat(profile.samples()).anyMatch(sample -> isVirtualWork(sample, "first"));
            for (String method : List.of("second", "third")) {
                assertThat(profile.share("LabelsIT." + method)).as(method).isPositive();
            }
            assertThat(profile.share("Work.burn")).isZero();
            assertThat(profile.toString().lines().findFirst().orElseThrow()).contains("outside this task");
            assertThat(profile.trust().details()).contains("shared-*", "Sonde.wrap");
        }
    }

    @Forked("-Xmx160m")
    void millionsOfValuesAndOfScopesThatAreNeverClosedTakeBoundedMemory() {
        Profile profile = Sonde.profile(Settings.parse("wall:2ms"), () -> {
            for (int i = 0; i < 2_000_000; i++) {
                Sonde.label(i % 2 == 0 ? "request" : "user", "id " + i);
            }
            // The portable sampler may be off by one change while labels change faster than it takes a stack.
            second();
            try (var _ = Sonde.label("query", "x".repeat(100_000))) {
                first();
                first();
            }
        });

        assertThat(labelsIn("first", profile))
                .containsExactly(Map.of("request", "id 1999998", "user", "id 1999999", "query", "x".repeat(256)));
    }
}
