package dev.sonde;

import static dev.sonde.assertj.ProfileAssertions.assertThat;
import static dev.sonde.testing.Samples.holds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.sun.management.ThreadMXBean;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import one.profiler.AsyncProfiler;
import workloads.Allocating;
import workloads.Leak;

/** Allocated and live bytes. */
class AllocationIT {
    private static final Settings FINE = Settings.allocation().intervalBytes(4096);
    private static final long MEGABYTE = 1 << 20;

    @SuppressWarnings("unused") // the JIT must think that it is read
    private static volatile Object sink;

    private static long bytesIn(String pattern, Profile profile) {
        return Math.round(profile.share(pattern) * (double) profile.total());
    }

    private static void megabytes(int count) {
        for (int i = 0; i < count * 1024; i++) {
            sink = new int[252];
        }
    }

    @Forked("-Xmx256m")
    void bytesByCallSiteMatchTheThreadsOwnCountForTinyAndHugeObjectsAtTwoIntervalsAtOnce() {
        long[][] counts = {null};
        Recorder coarse = Sonde.start(Settings.parse("alloc:256k,scope=task"));
        Profile fine = Sonde.profile(Settings.parse("alloc:64k"), () -> counts[0] = Allocating.run(0.25));
        Profile thinned = coarse.stop();

        for (int i = 0; i < counts[0].length; i++) {
            String site = "Allocating." + Allocating.SITES[i];
            assertThat(bytesIn(site, fine)).as(site).isCloseTo(counts[0][i], withinPercentage(3));
            assertThat(bytesIn(site, thinned)).as(site).isCloseTo(counts[0][i], withinPercentage(16));
        }
        assertThat(fine.selfShare("long[]") + fine.selfShare("byte[]")).isGreaterThan(0.99);
    }

    @Forked({"-Xcheck:jni", "-XX:+UseZGC -Xmx128m"})
    void aShortTaskAndItsVirtualThreadsHaveWholeStacksWithLabelsAndNothingOfSondes() {
        megabytes(64);
        Recorder recorder = Sonde.start(FINE.thisTask());
        megabytes(1);
        Profile early = recorder.snapshot();
        sink = early.toString();
        try (var _ = Sonde.label("route", "/a")) {
            Work.join(Thread.ofVirtual().name("request").start(() -> {
                for (int i = 0; i < 8; i++) {
                    LockSupport.parkNanos(1000);
                    megabytes(1);
                }
            }));
        }
        Profile profile = recorder.stop();

        assertThat(early.total()).isCloseTo(MEGABYTE, withinPercentage(15));
        assertThat(profile.share("dev.sonde.report.*") + profile.share("dev.sonde.recording.*"))
                .isZero();
        Profile virtual = profile.filter(sample -> sample.threadName().equals("request") && holds(sample, "megabytes"));
        assertThat(virtual.total()).isBetween(6 * MEGABYTE, 10 * MEGABYTE);
        assertThat(virtual.share("Continuation.enter")).isGreaterThan(0.99);
        assertThat(virtual.samples()).allSatisfy(sample -> {
            assertThat(sample.labels()).isEqualTo(Map.of("route", "/a"));
            assertThat(sample.frames().getFirst().kind()).isEqualTo(Kind.TYPE);
        });
        assertThat(profile.toString()).containsPattern("AllocationIT.megabytes:\\d+ +int\\[]");
        assertThat(profile.trust().details()).contains("JVMTI was taken");
    }

    private record Point(long x, long y) {}

    private static void neverEscapes() {
        long sum = 0;
        for (int i = 0; i < 100_000; i++) {
            sum += new Point(i, sum).x;
        }
        Work.sink = sum;
    }

    @Forked("-Xbatch")
    void escapeAnalysisStaysOn() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (Recorder _ = Sonde.start(Settings.allocation())) {
            for (int i = 0; i < 1000; i++) {
                neverEscapes();
            }
            long before = threads.getCurrentThreadAllocatedBytes();
            neverEscapes();

            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(100_000);
        }
    }

    @Forked
    void budgetsInBytesHoldOrNameTheCallPathAndSurviveSaving() {
        Profile profile = Sonde.profile(FINE, () -> megabytes(8));

        assertThat(profile).totalsAtMostBytes(10 * MEGABYTE).spendsAtLeast(0.9, "AllocationIT.megabytes");
        assertThatThrownBy(() -> assertThat(profile).totalsAtMostBytes(4 * MEGABYTE))
                .hasMessageContainingAll("at most 4 MB", "megabytes");
        assertThatThrownBy(() -> assertThat(profile).totalsAtMost(Duration.ofSeconds(1)))
                .hasMessageContaining("totalsAtMostBytes");
        for (String file : List.of("out.html", "out.collapsed")) {
            profile.save(Path.of(file));
            assertThat(Profile.read(Path.of(file), Metric.ALLOC).total()).isEqualTo(profile.total());
        }
    }

    @Forked
    void aCapabilityThatAnotherAgentHoldsIsNamedAndSondeGivesItBack() throws IOException {
        Sonde.profile(FINE, () -> megabytes(1));
        AsyncProfiler peer = AsyncProfiler.getInstance();
        peer.execute("start,event=alloc,live");

        assertThatIllegalStateException()
                .isThrownBy(() -> Sonde.start(FINE))
                .withMessageContaining("can_generate_sampled_object_alloc_events");
        assertThat(Sonde.profile(() -> Work.burn(100)).total()).isPositive();
    }

    @Forked("-Xmx1g -XX:+DisableExplicitGC")
    void aLeakBesideGarbageIsWhatLivesUntilItIsDropped() {
        Recorder recorder = Sonde.start(Settings.live().intervalBytes(16 << 10));
        Leak.main(new String[] {"0.4"});
        Profile leaking = recorder.snapshot();
        WeakReference<Object> large = new WeakReference<>(new byte[4 << 20]);
        Leak.KEPT.clear();
        Profile mended = recorder.stop();

        assertThat(leaking.share("Leak.leak")).isGreaterThan(0.95);
        assertThat(bytesIn("Leak.leak", leaking)).isCloseTo(MEGABYTE * 1024 / 100, withinPercentage(22));
        assertThat(leaking.samples().map(leaking::age))
                .allSatisfy(age -> assertThat(age).isBetween(Duration.ZERO, leaking.duration()));
        assertThat(leaking.toString()).contains("byte[], age ");
        assertThat(leaking.trust().details()).contains("collection was forced");
        assertThat(mended.total()).isLessThan(MEGABYTE / 2);
        assertThat(large.get()).isNull();
    }

    @Forked("-Xmx64m")
    void trackingIsBoundedAndTheTotalStaysRight() {
        List<Object> kept = new ArrayList<>(20_000);
        Profile profile = Sonde.profile(Settings.live().intervalBytes(256), () -> {
            for (int i = 0; i < 20_000; i++) {
                kept.add(new byte[496]);
                Work.churn();
            }
        });

        assertThat(profile.trust().samples()).isLessThan(3200);
        assertThat(profile.trust().details()).contains("The interval grew");
        assertThat(profile.total()).isCloseTo(kept.size() * 512L, withinPercentage(15));
    }
}
