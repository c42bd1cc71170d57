package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.model.ProfileData;
import dev.sonde.model.SpanLog;
import dev.sonde.model.TimedSpan;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Work;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.Tag;
import workloads.Tail;

class SpansIT {
    @SuppressWarnings("unused") // the JIT must think that it is read
    private static volatile Object sink;

    private static SpanLog log(Profile profile) {
        return ProfileData.behind(profile.trust()).provenance().spans();
    }

    private static void handedOn() {
        Work.burn(150);
        for (int i = 0; i < 200; i++) {
            sink = new byte[100_000];
        }
    }

    private static void usual() {
        Work.churn();
        sink = new byte[100_000];
    }

    @Tag(Obstacle.API)
    @Forked
    void aSlowSpanHasTheSamplesOfTheWorkThatItHandsOnAlsoInASavedFile() throws Exception {
        try (ExecutorService pool = Sonde.wrapExecutor(Executors.newSingleThreadExecutor())) {
            pool.submit(Work::churn).get();
            List<Recorder> recorders = List.of(
                    Sonde.start(Settings.parse("cpu:2ms")),
                    Sonde.start(Settings.parse("wall:2ms")),
                    Sonde.start(Settings.parse("alloc:64k")));
            for (int i = 0; i < 100; i++) {
                try (var _ = Sonde.label("item", "number " + i);
                        var _ = Sonde.span("GET /item")) {
                    usual();
                    if (i == 42) {
                        try (var _ = Sonde.span("query")) {
                            pool.submit(SpansIT::handedOn).get();
                        }
                    }
                }
            }
            for (Recorder recorder : recorders) {
                Profile recorded = recorder.stop();
                for (Path file : List.of(Path.of("spans.jfr"), Path.of("spans.html"))) {
                    recorded.save(file);
                    checkSlowSpan(Profile.read(file), recorded);
                }
            }
        }
    }

    private static void checkSlowSpan(Profile profile, Profile recorded) {
        Profile slow = profile.slowerThan(Duration.ofMillis(149));

        assertThat(log(profile)).isEqualTo(log(recorded));
        assertThat(slow.total())
                .isEqualTo(recorded.slowerThan(Duration.ofMillis(149)).total());
        assertThat(slow.share("SpansIT.handedOn")).as("%s", slow).isGreaterThan(0.3);
        assertThat(slow.samples().map(sample -> sample.labels().keySet()))
                .allMatch(keys -> keys.equals(Set.of("item")));
        assertThat(profile.slowest(0.05).total())
                .isGreaterThanOrEqualTo(profile.slowest(0.01).total());
        assertThat(profile.spans().toString())
                .containsPattern(" 100 .* GET /item\n +1 .* query\n")
                .contains("item=number 42");
        assertThat(profile.whySlow("GET /item")
                        .toString()
                        .lines()
                        .filter(line -> line.strip().startsWith("+"))
                        .limit(2))
                .as("%s", profile.whySlow("GET /item"))
                .anyMatch(line -> line.contains("SpansIT.handedOn"));
    }

    @Tag(Obstacle.API)
    @Forked
    void misuseIsHarmlessAndWhatIsMissingIsSaid() {
        LabelScope early = Sonde.span("before the start");
        Recorder recorder = Sonde.start(Settings.cpu().thisTask());
        early.close();
        assertThat(recorder.snapshot().spans().toString()).contains("no spans");
        LabelScope outer = Sonde.span("outer");
        LabelScope inner = Sonde.span("inner");
        outer.close();
        outer.close();
        Work.join(Thread.ofPlatform().start(inner::close));
        var _ = Sonde.span("forgotten");
        Work.join(Thread.ofPlatform()
                .inheritInheritableThreadLocals(false)
                .start(() -> Sonde.span("outside").close()));
        for (int i = 0; i < 300; i++) {
            Sonde.span("name " + i).close();
        }
        Profile profile = recorder.stop();

        assertThat(log(profile).durations()).doesNotContainKeys("outside", "forgotten", "before the start");
        assertThat(log(profile).durations().get("outer").count()).isOne();
        assertThat(log(profile).durations().get("inner").count()).isOne();
        assertThat(log(profile).durations().get("[other spans]").count()).isEqualTo(300 + 4 - 256);
        assertThat(profile.spans().limit(300).toString())
                .contains("forgotten (1 still open)", "Spans have over 256 names");
        assertThat(profile.whySlow("outre").toString()).contains("No span is named \"outre\"");
        assertThat(profile.slowerThan(Duration.ofHours(1)).trust().toString()).contains("No span took over");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> profile.slowest(5))
                .withMessageContaining("0.01");
    }

    @Tag("long")
    @Forked({"-Dcause=PERMIT", "-Dcause=LOCK"})
    void amongHundredsOfVirtualThreadsTheSlowRequestsHaveTheirCauses() throws InterruptedException {
        Tail.Cause cause = Tail.Cause.valueOf(System.getProperty("cause"));
        Settings settings = Settings.wall().app("workloads");
        Sonde.profile(settings, () -> new Tail(cause).serve(400, 1));
        Tail tail = new Tail(cause);
        Profile profile = Sonde.profile(settings, () -> tail.serve(400, 5));
        Profile slow = profile.slowerThan(Duration.ofNanos(Tail.SLOW_NANOS));
        double truth =
                (double) tail.truth.values().stream().mapToLong(LongAdder::sum).sum();
        double room = 0.05
                + slow.trust().margin(0.5)
                + (double) profile.trust().lost() / (double) profile.trust().samples();

        assertThat((double) slow.total() / truth).isCloseTo(1, within(0.1 + 2 * room));
        for (Map.Entry<String, LongAdder> part : tail.truth.entrySet()) {
            assertThat(slow.share("Tail." + part.getKey()))
                    .as(part.getKey())
                    .isCloseTo((double) part.getValue().sum() / truth, within(2 * room));
        }
        assertThat((double) slow.trust().samples() / (double) profile.trust().samples())
                .as("the slow ones are sampled more densely")
                .isGreaterThan(1.5 * (double) slow.total() / (double) profile.total());
        assertThat(profile.whySlow(Tail.SPAN).toString())
                .containsSubsequence("Tail.retry", "Tail.second", cause == Tail.Cause.LOCK ? "a lock" : "a permit");
    }

    private static long heapAfter(Recorder recorder, int spans) {
        for (int i = 0; i < spans; i++) {
            try (var _ = Sonde.label("id", Long.toString(System.nanoTime()));
                    var _ = Sonde.span("job")) {
                Thread.onSpinWait();
            }
        }
        assertThat(log(recorder.snapshot()).singles()).hasSizeLessThanOrEqualTo(SpanLog.MAX_SINGLES);
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /**
     * By default the collector leaves megabytes of dead objects in place, and perf's first kernel frame brings in the
     * kernel's symbols. Neither is the spans' memory.
     */
    @Tag("long")
    @Forked("-XX:+UseSerialGC -Xmx128m -XX:MarkSweepDeadRatio=0")
    void millionsOfSpansWithNewIdsTakeNoMoreMemory() {
        try (Recorder recorder = Sonde.start(Settings.parse("cpu,clock=timer"))) {
            long first = heapAfter(recorder, 500_000);

            assertThat(heapAfter(recorder, 4_000_000) - first).isLessThan(4 << 20);
            assertThat(log(recorder.stop()).durations().get("job").count()).isEqualTo(4_500_000);
        }
    }

    private static void rare() {
        Work.burn(300);
    }

    /** With so small a heap, a store keeps only some thousands of samples singly. */
    @Tag("long")
    @Forked("-Xmx24m -XX:+UseSerialGC")
    void aSlowSpanKeepsItsSamplesWhenThoseOfTheOthersMerge() {
        Profile profile = Sonde.profile(Settings.parse("cpu:100us"), () -> {
            for (int i = 0; i < 2500; i++) {
                try (var _ = Sonde.span("job")) {
                    Work.burn(1);
                    if (i == 2000) {
                        rare();
                    }
                }
            }
        });

        assertThat(profile.slowest(1).total()).isGreaterThan(profile.total() * 9 / 10);
        assertThat(profile.slowest(1.0 / 2500).share("SpansIT.rare")).isGreaterThan(0.9);
        assertThat(log(profile).singles("job", false))
                .first()
                .extracting(TimedSpan::duration)
                .matches(nanos -> nanos > 300_000_000);
    }
}
