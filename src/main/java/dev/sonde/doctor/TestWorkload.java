package dev.sonde.doctor;

import dev.sonde.config.RecordingConfig;
import dev.sonde.model.Event;
import dev.sonde.model.Metrics;
import dev.sonde.model.ProfileData;
import dev.sonde.recording.RecordingGroup;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Work that a metric must see, if it can be sampled here at all. */
final class TestWorkload {
    private static final Duration ROUND = Duration.ofMillis(30);
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int ENOUGH_SAMPLES = 10;
    private static final int FROZEN_DEPTH = 16;
    private static final int BLOCK = 1 << 16;

    private final List<Object> kept = new ArrayList<>();

    private TestWorkload() {}

    /** @throws RuntimeException with the cause, if this work cannot be sampled */
    static ProfileData record(Metric metric) {
        TestWorkload workload = new TestWorkload();
        String interval = Metrics.isTime(metric) ? "1ms" : Metrics.isCounter(metric) ? "10" : "16k";
        RecordingGroup recordings = RecordingGroup.start(List.of(RecordingConfig.parse(metric + ":" + interval)));
        ProfileData seen;
        try {
            long start = System.nanoTime();
            do {
                workload.work(metric);
                seen = own(recordings.snapshot().getFirst());
            } while (seen.trust().samples() < ENOUGH_SAMPLES && System.nanoTime() - start < TIMEOUT.toNanos());
        } finally {
            recordings.stop();
        }
        if (seen.events().isEmpty()) {
            throw new IllegalStateException("It started, but took no sample of its work in " + TIMEOUT.toSeconds()
                    + " s. " + String.join(" ", seen.provenance().warnings()));
        }
        return seen;
    }

    /** Samples a virtual thread that computes after it has waited, when most of its frames are frozen. */
    static String recordVirtualThread() {
        RecordingGroup recordings = RecordingGroup.start(List.of(RecordingConfig.parse("cpu:1ms")));
        Thread thread = Thread.startVirtualThread(() -> computeAt(FROZEN_DEPTH));
        while (thread.isAlive()) {
            LockSupport.parkNanos(ROUND.toNanos());
        }
        ProfileData data = recordings.stop().getFirst();
        List<Event> computing = data.events().stream()
                .filter(event -> count(event, "compute") > 0)
                .toList();
        long whole = computing.stream()
                .filter(event -> count(event, "computeAt") > FROZEN_DEPTH)
                .count();
        if (whole <= computing.size() / 2) {
            throw new IllegalStateException(
                    whole + " of " + computing.size() + " samples of a virtual thread were whole. "
                            + data.provenance().notes().getFirst());
        }
        return whole + " of " + computing.size() + " samples of a virtual thread were whole.";
    }

    private static long count(Event event, String method) {
        return event.frames().stream()
                .filter(frame -> frame.className().equals(TestWorkload.class.getName())
                        && frame.methodName().equals(method))
                .count();
    }

    private static void computeAt(int depth) {
        if (depth > 0) {
            computeAt(depth - 1);
        } else {
            LockSupport.parkNanos(1000);
            compute();
        }
    }

    private static void compute() {
        for (long end = System.nanoTime() + 3 * ROUND.toNanos(); System.nanoTime() - end < 0; ) {
            Thread.onSpinWait();
        }
    }

    private static ProfileData own(ProfileData all) {
        return all.with(all.events().stream().filter(TestWorkload::isOwn).toList());
    }

    private static boolean isOwn(Event event) {
        return count(event, "work") + count(event, "enter") > 0;
    }

    private void work(Metric metric) {
        switch (metric) {
            case CPU -> spinInKernel();
            case WALL -> LockSupport.parkNanos(ROUND.toNanos());
            case ALLOC, LIVE -> {
                for (int i = 0; i < ENOUGH_SAMPLES; i++) {
                    kept.add(new byte[BLOCK]);
                }
                LockSupport.parkNanos(ROUND.toNanos());
            }
            case NATIVEMEM, NATIVELIVE -> {
                for (int i = 0; i < ENOUGH_SAMPLES; i++) {
                    kept.add(ByteBuffer.allocateDirect(BLOCK));
                }
            }
            case LOCK -> {
                synchronized (this) {
                    Thread.ofPlatform().daemon().start(this::enter);
                    LockSupport.parkNanos(ROUND.toNanos());
                }
            }
            default -> kept.add(ByteBuffer.allocateDirect(ENOUGH_SAMPLES * BLOCK));
        }
    }

    private synchronized void enter() {
        kept.clear();
    }

    /** So that a clock that may sample the kernel is sure to. */
    private static void spinInKernel() {
        long end = System.nanoTime() + ROUND.toNanos();
        byte[] block = new byte[BLOCK];
        while (System.nanoTime() - end < 0) {
            try (InputStream in = Files.newInputStream(Path.of("/dev/urandom"))) {
                in.readNBytes(block, 0, BLOCK);
            } catch (IOException _) {
                // On another system, trying is work enough.
            }
        }
    }
}
