package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.sample.Sample;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;

/** Windows and consumers. */
@Tag(Obstacle.API)
class RecordersIT {
    private static final Settings TASK = Settings.parse("cpu:1ms,scope=task");

    private static void early() {
        Work.burn(Work.CLOCK_IS_COARSE ? 500 : 200);
    }

    private static void lateUntil(Instant end) {
        while (Instant.now().isBefore(end)) {
            Work.churn();
        }
    }

    @Forked
    void aWindowKeepsTheLastStretchOnlyWhileAnotherRecorderKeepsAll() {
        Duration window = Duration.ofMillis(600);
        Recorder all = Sonde.start(TASK);
        Recorder last = Sonde.start(TASK.window(window));
        early();
        Profile young = last.snapshot();
        lateUntil(Instant.now().plusMillis(900));
        Instant beforeEnd = Instant.now();
        Profile kept = last.stop();
        Profile whole = all.stop();

        assertThat(young.share("RecordersIT.early")).isGreaterThan(0.8);
        assertThat(kept.share("RecordersIT.early")).isZero();
        assertThat(kept.duration()).isEqualTo(window);
        assertThat(whole.share("RecordersIT.early")).isPositive();
        Instant from = beforeEnd.minus(window);
        // The other recorder also sees this thread stop the first.
        Profile stretch = whole.filter(
                sample -> sample.time().isAfter(from) && !sample.time().isAfter(beforeEnd));
        assertThat(kept.total()).isCloseTo(stretch.total(), withinPercentage(15));
    }

    /** The heap is so small that the bound on labels is soon reached. */
    @Tag("long")
    @Forked("-Xmx16m")
    void requestIdsThatExhaustARecorderDoNotExhaustOneWithAWindow() {
        Settings settings = TASK.interval(Duration.ofMillis(4));
        Recorder all = Sonde.start(settings);
        Recorder last = Sonde.start(settings.window(Duration.ofMillis(400)));
        AtomicInteger ids = new AtomicInteger();
        String padding = "x".repeat(200);
        Runnable request = () -> {
            try (var _ = Sonde.label("request", ids.incrementAndGet() + padding)) {
                Work.churn();
            }
        };
        while (!all.snapshot().trust().details().contains("lost their labels")) {
            Work.repeat(200, request);
        }
        Work.repeat(400, request);
        Profile kept = last.stop().filter(sample -> Samples.holds(sample, "churn"));

        assertThat(Samples.share(kept, sample -> sample.labels().containsKey("request")))
                .isGreaterThan(0.5);
    }

    @Forked
    void aConsumerGetsEverySampleWhileOneThatHangsAndOneThatThrowsHarmNobody() {
        List<Sample> seen = new CopyOnWriteArrayList<>();
        CompletableFuture<Boolean> never = new CompletableFuture<>();
        Recorder good = Sonde.start(TASK.onSample(seen::add));
        Recorder hanging = Sonde.start(TASK.onSample(_ -> never.join()));
        Recorder throwing = Sonde.start(TASK.onSample(_ -> {
            Thread.currentThread().interrupt();
            throw new AssertionError("no thanks");
        }));
        while (seen.size() < 100) {
            early();
        }
        Profile streamed = good.stop();
        Profile thrown = throwing.stop();
        Profile hung = hanging.stop();

        assertThat(seen).containsExactlyElementsOf(streamed.samples().toList());
        assertThat(streamed.trust().details()).doesNotContain("consumer");
        assertThat(thrown.trust().details())
                .contains("threw for " + thrown.trust().samples() + " of", "AssertionError: no thanks");
        assertThat(hung.share("RecordersIT.early")).isGreaterThan(0.5);
        assertThat(hung.trust().details()).contains("too slow for");
    }

    @Forked
    void aConsumerMayStopItsOwnRecorderAndItsThreadThenEnds() {
        CompletableFuture<Recorder> recorder = new CompletableFuture<>();
        CompletableFuture<Thread> consumer = new CompletableFuture<>();
        recorder.complete(Sonde.start(TASK.onSample(_ -> {
            recorder.join().stop();
            consumer.complete(Thread.currentThread());
        })));
        while (!consumer.isDone()) {
            Work.churn();
        }
        Work.join(consumer.join());

        assertThat(recorder.join().snapshot().trust().samples()).isPositive();
    }

    @Forked
    void aThreadOfTheProgramIsSampledWhateverItsName() {
        Profile profile = Sonde.profile(
                TASK, () -> Work.join(Thread.ofPlatform().name("sonde-x").start(RecordersIT::early)));

        assertThat(profile.share("RecordersIT.early")).isGreaterThan(0.5);
    }

    @Forked
    void anotherTaskThatRunsMeanwhileIsNotCalledThisOnesStrayWork() {
        CompletableFuture<Boolean> go = new CompletableFuture<>();
        CompletableFuture<Boolean> ready = new CompletableFuture<>();
        Thread other = Thread.ofPlatform()
                .start(() -> Sonde.profile(TASK, () -> {
                    ready.complete(true);
                    go.join();
                    Work.burn(400);
                }));
        ready.join();
        Profile profile = Sonde.profile(TASK, () -> {
            go.complete(true);
            early();
            Work.join(other);
        });

        assertThat(profile.trust().details()).contains("in other tasks").doesNotContain("ran outside this task");
    }
}
