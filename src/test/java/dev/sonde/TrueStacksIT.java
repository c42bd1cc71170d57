package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Sample;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import one.profiler.AsyncProfiler;

/** A stack that is called exact is one that the program could have had. */
class TrueStacksIT {
    public static volatile Object sink = "";

    @SuppressWarnings("ThreadPriorityCheck") // yielding is what freezes frames
    private static void even(int depth) {
        if (depth > 0) {
            odd(depth - 1);
        }
        Thread.yield();
    }

    private static void odd(int depth) {
        if (depth > 0) {
            even(depth - 1);
        }
    }

    private static boolean isExact(Sample sample) {
        return sample.accuracy() == Sample.Accuracy.EXACT;
    }

    private static String calls(Sample sample) {
        StringBuilder calls = new StringBuilder();
        for (CallFrame frame : sample.frames().reversed()) {
            calls.append(
                    frame.methodName().equals("even") ? "e" : frame.methodName().equals("odd") ? "o" : "");
        }
        return calls.toString();
    }

    @Forked
    void noFrameIsDoubledWhenAVirtualThreadYields() throws InterruptedException {
        Recorder recorder = Sonde.start(Settings.parse("cpu:100us"));
        for (int i = 0; i < 20; i++) {
            Thread.startVirtualThread(() -> {
                while (true) {
                    even(ThreadLocalRandom.current().nextInt(40));
                }
            });
        }
        Thread.sleep(1500);

        assertThat(recorder.stop().samples().filter(TrueStacksIT::isExact).map(TrueStacksIT::calls))
                .hasSizeGreaterThan(300)
                .filteredOn(calls -> !calls.matches("(eo)*e?"))
                .isEmpty();
    }

    private static StringBuilder glue() {
        return new StringBuilder().append("some words here").append("and a few more words");
    }

    private static void glueOften() {
        for (int i = 0; i < 5000; i++) {
            sink = glue();
        }
    }

    /** With AVX-512 or SVE, C2 would make copies this short in line, and call no stub. */
    @Forked("-XX:+UnlockDiagnosticVMOptions -XX:ArrayOperationPartialInlineSize=0")
    void aCopyStandsUnderTheInlinedMethodThatMadeItOrIsNotExact() {
        Profile copies = Sonde.profileFor(Duration.ofMillis(1500), Settings.parse("cpu:200us"), TrueStacksIT::glueOften)
                .filter(sample -> sample.frames().getFirst().name().contains("arraycopy"));
        Profile wrong = copies.filter(sample -> isExact(sample)
                && sample.frames().stream()
                        .noneMatch(frame -> frame.methodName().equals("glue")));

        assertThat(copies.trust().samples()).isGreaterThan(20);
        assertThat((double) wrong.total()).isLessThan(0.05 * (double) copies.total());
    }

    @Forked
    void timeThatTheJitPutsAtABoxingCallIsTold() {
        long[] seed = {25};

        Profile profile = Sonde.profileFor(Duration.ofMillis(700), Settings.parse("cpu:1ms"), () -> scramble(seed[0]));

        double told = Samples.share(profile, sample -> ((Event) sample).flaw() == Flaw.BOXING);
        assertThat(profile.share("scramble") + told).as("%s", profile).isBetween(0.85, 1.001);
    }

    private static long scramble(long x) {
        for (int i = 0; i < 1000; i++) {
            x = (x ^ (x >>> 29)) * 0x9E3779B97F4A7C15L + i;
        }
        return x;
    }

    private static long heavy(long start) {
        long x = start * 31 + (start >>> 3);
        x ^= x / 7;
        x = x * 37 + (x >>> 5);
        return x ^ (x / 11);
    }

    private static void outer() {
        long x = Work.sink;
        for (int i = 0; i < 20_000; i++) {
            x = heavy(x) + 1;
        }
        Work.sink = x;
    }

    @Forked
    void codeIsKnownAsOldThoughAnotherProfilerCameBetween() throws Exception {
        Work.repeat(500, TrueStacksIT::outer);
        AsyncProfiler peer = AsyncProfiler.getInstance();
        peer.execute("start,event=itimer");
        peer.stop();

        Profile profile = Sonde.profileFor(Duration.ofMillis(500), Settings.parse("cpu:1ms"), TrueStacksIT::outer);

        assertThat(profile.trust().details()).containsAnyOf("compiled before Sonde", "The JIT was asked");
    }

    private static void whileTheHeapIsFull() {
        for (long end = System.nanoTime() + 300_000_000; System.nanoTime() < end; ) {
            Work.churn();
        }
    }

    @Forked("-Xmx32m -XX:+UseSerialGC")
    void aMethodsNameSurvivesAMomentOfFullHeap() {
        Sonde.profileFor(Duration.ofMillis(300), Settings.parse("cpu:1ms"), Work::churn);
        Work.sink = System.nanoTime();
        Recorder recorder = Sonde.start(Settings.parse("cpu:1ms,scope=task"));
        Object[] hog = new Object[1];
        Arrays.fill(hog, null);
        for (int size = 1 << 16; size > 0; ) {
            try {
                Object[] more = new Object[size];
                more[0] = hog;
                hog = more;
            } catch (OutOfMemoryError full) {
                size /= 2;
            }
        }
        whileTheHeapIsFull();
        Arrays.fill(hog, null);
        whileTheHeapIsFull();
        Profile profile = recorder.stop();

        assertThat(profile.share("[unknown method]")).isZero();
        assertThat(profile.share("whileTheHeapIsFull")).isPositive();
    }
}
