package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.sonde.sample.Metric;
import dev.sonde.sample.Sample;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Tag;

/** The front door, as a user meets it. */
@Tag(Obstacle.API)
class ProfilingIT {
    private static void before() {
        Work.burn(200);
    }

    private static void after() {
        Work.burn(200);
    }

    @Forked
    void aProfileTellsWhereTheTimeWentAndHowFarToTrustIt() {
        Instant start = Instant.now();

        Profile profile = Sonde.profile(() -> Work.burn(500));

        assertThat(profile.metric()).isEqualTo(Metric.CPU);
        assertThat(profile.duration()).isGreaterThanOrEqualTo(Duration.ofMillis(500));
        assertThat(profile.trust().samples()).isBetween(30L, 70L);
        // On a busy machine, the portable sampler often finds the thread descheduled where it reads its clock.
        assertThat(Obstacle.isAbsent() ? profile.selfShare("Work.churn") : profile.share("Work.burn"))
                .isGreaterThan(0.6);
        assertThat(profile.toString()).contains(Obstacle.isAbsent() ? "Work.churn" : "dev.sonde.");
        assertThat(profile.trust().details())
                .contains("own threads used", Obstacle.current().explanation());
        assertThat(profile.samples()).allSatisfy(sample -> {
            assertThat(sample.time()).isBetween(start, Instant.now());
            assertThat(sample.threadId()).isEqualTo(Thread.currentThread().threadId());
            assertThat(sample.state()).isEqualTo(Thread.State.RUNNABLE);
        });
        profile.save(Path.of("out.html"));
        assertThat(Profile.read(Path.of("out.html")).toString()).isEqualTo(profile.toString());
    }

    @Forked
    void aTaskLeavesOutOtherThreadsAndTheWholeJvmLeavesOutOnlySondes() {
        AtomicBoolean done = new AtomicBoolean();
        Thread other = Thread.ofPlatform().name("other").start(() -> {
            while (!done.get()) {
                Work.churn();
            }
        });

        Profile task = Sonde.profile(FAST, ProfilingIT::before);
        Profile whole = Sonde.profile(FAST.wholeJvm(), ProfilingIT::before);
        done.set(true);
        Work.join(other);

        assertThat(task.samples().map(Sample::threadName)).containsOnly("main");
        assertThat(whole.samples().map(Sample::threadName))
                .contains("main", "other")
                .noneMatch(name -> name.startsWith("sonde"));
    }

    @Forked
    void whatTheWorkThrowsPassesThroughAndStopsTheRecorder() throws IOException, InterruptedException {
        IOException failure = new IOException("disk");

        assertThatThrownBy(() -> Sonde.profile(() -> {
                    throw failure;
                }))
                .isSameAs(failure)
                .hasNoSuppressedExceptions();
        if (Obstacle.isAbsent()) {
            assertThat(ClocksIT.clocks()).isZero();
        }
        for (Thread thread : Thread.getAllStackTraces().keySet()) {
            if (thread.getName().startsWith("sonde-poll")) {
                assertThat(thread.join(Duration.ofSeconds(30))).isTrue();
            }
        }
    }

    @Forked("-XX:-EliminateAutoBox") // or C2 notes the boxing of the result as the place of the loop
    void shortWorkIsRepeatedAndItsResultIsNotOptimisedAway() {
        AtomicLong rounds = new AtomicLong();
        double[] input = {2.5};

        Profile computed = Sonde.profileFor(Duration.ofMillis(700), FAST, () -> slowToCompute(input[0]));
        Sonde.profileFor(Duration.ofNanos(1), () -> {
            rounds.incrementAndGet();
        });

        // Once inlined, it has no safepoint, so the portable sampler finds its time in the loop that repeats it.
        assertThat(computed.share(Obstacle.isAbsent() ? "slowToCompute" : "Sonde.repeat"))
                .isGreaterThan(0.5);
        assertThat(computed.duration()).isGreaterThanOrEqualTo(Duration.ofMillis(700));
        assertThat(rounds).hasValue(1);
        assertThatIllegalArgumentException().isThrownBy(() -> Sonde.profileFor(Duration.ZERO, Work::churn));
    }

    private static double slowToCompute(double x) {
        for (int i = 0; i < 50; i++) {
            x = 1 + 7 / x;
        }
        return x;
    }

    @Forked
    void aSnapshotLeavesTheRecordingOnAndStopGivesTheSameProfileEachTime() {
        Recorder recorder = Sonde.start(FAST.thisTask());
        before();
        Profile early = recorder.snapshot();
        after();
        Thread.currentThread().interrupt();
        Profile whole = recorder.stop();
        recorder.close();

        assertThat(Thread.interrupted()).isTrue();
        assertThat(early.share("ProfilingIT.after")).isZero();
        assertThat(whole.share("ProfilingIT.after")).isBetween(0.4, 0.6);
        assertThat(recorder.stop()).isSameAs(whole).isSameAs(recorder.snapshot());
    }

    @Forked
    void recordersThatOverlapEachSeeTheirOwnSpanAtTheirOwnInterval() {
        Recorder slow = Sonde.start(Settings.parse("cpu:8ms,scope=task"));
        before();
        Recorder fast = Sonde.start(FAST.thisTask());
        after();
        Profile both = slow.stop();
        Work.burn(200);
        Profile later = fast.stop();

        assertThat(both.total()).isCloseTo(400_000_000L, withinPercentage(15));
        assertThat(both.trust().samples()).isBetween(35L, 70L);
        assertThat(both.share("ProfilingIT.after")).isBetween(0.35, 0.65);
        assertThat(later.total()).isCloseTo(400_000_000L, withinPercentage(15));
        assertThat(later.share("ProfilingIT.before")).isZero();
    }
}
