package dev.sonde.codec.otlp;

import dev.sonde.codec.protobuf.ProtoWriter;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;

/** Pushes profiles from a thread of its own, by OTLP's rules for retries. No caller waits for the collector. */
public final class Exporter {
    /**
     * @param attempts after so many failures in a row, a request is dropped
     * @param requestBytes at which a request is full, before gzip
     */
    record Bounds(Duration timeout, Duration firstPause, int attempts, long backlogBytes, int requestBytes) {
        /** Requests stay well under 2 MB, which is the most that Pyroscope takes at once. */
        static final Bounds USUAL = new Bounds(
                Duration.ofSeconds(10),
                Duration.ofSeconds(1),
                20,
                Math.min(16 << 20, Runtime.getRuntime().maxMemory() / 64),
                1 << 20);
    }

    /** The first connection fixes the JDK's settings for networks and security, which a program makes as it starts. */
    private static final Duration START_UP = Duration.ofSeconds(5);

    private static final int MAX_DOUBLINGS = 5;
    private static final Duration MAX_PAUSE = Duration.ofHours(1);
    private static final int SMALLEST_REQUEST = 16 << 10;

    private final Collector collector;
    private final Bounds bounds;
    private final RetryQueue backlog;
    private final HttpPoster post;
    private final FailureLog failures;
    private final Thread thread;
    private long firstPush = System.nanoTime();
    private volatile int requestBytes;
    private int failuresInARow;

    /** @param log takes a line for the user */
    public Exporter(Collector collector, ThreadFactory threads, Consumer<String> log) {
        this(collector, threads, log, Bounds.USUAL);
        firstPush += START_UP.toNanos();
    }

    Exporter(Collector collector, ThreadFactory threads, Consumer<String> log, Bounds bounds) {
        this.collector = collector;
        this.bounds = bounds;
        backlog = new RetryQueue(bounds.backlogBytes);
        post = new HttpPoster(collector, bounds.timeout, threads);
        failures = new FailureLog(collector, log);
        requestBytes = bounds.requestBytes;
        thread = threads.newThread(this::run);
    }

    /** Encodes them on the calling thread, which must be the same each time, and keeps only the bytes. */
    public void offer(List<ProfileData> profiles) {
        if (thread.getState() == Thread.State.NEW) {
            thread.start();
        }
        for (ProfileData data : profiles) {
            ExportRequest.split(data, collector.resource(), requestBytes, request -> {
                int dropped = backlog.add(gzip(request));
                if (dropped > 0) {
                    failures.dropped(dropped, "more than " + Units.bytes(bounds.backlogBytes) + " were waiting for it");
                }
            });
        }
    }

    /** Gives what is left one more try, for at most this long, and says what was lost. */
    public void finish(Duration timeout) {
        failures.end(backlog.close(timeout));
        post.close();
    }

    private static byte[] gzip(ProtoWriter request) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            request.writeTo(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    private void run() {
        backlog.holdUntil(firstPush);
        for (byte[] request = backlog.first(); request != null; request = backlog.first()) {
            try {
                attempt(request);
            } catch (RuntimeException | OutOfMemoryError e) {
                drop(request, "Sonde met " + e.getClass().getSimpleName());
            }
        }
    }

    private void attempt(byte[] request) {
        Response answer;
        try {
            answer = post.send(request);
        } catch (ProtocolException e) {
            drop(request, cause(e));
            return;
        } catch (IOException e) {
            retry(request, cause(e), Duration.ZERO);
            return;
        }
        String words = answer.words().isBlank() ? "" : " (" + collector.quoted(answer.words()) + ')';
        if (answer.isRetryable()) {
            retry(request, "it answers " + answer.status() + words, answer.retryAfter());
            return;
        }
        failuresInARow = 0;
        if (!answer.isSuccess()) {
            if (answer.status() == Response.TOO_LARGE) {
                requestBytes = Math.max(SMALLEST_REQUEST, requestBytes / 2);
            }
            drop(request, "it answers " + answer.status() + words + fix(answer.status()));
        } else if (answer.rejected() > 0) {
            drop(request, "it rejects the profile" + words);
        } else {
            failures.delivered(words);
            backlog.remove(request);
        }
    }

    private String cause(IOException e) {
        return e instanceof UnknownHostException
                ? "its host is not known"
                : collector.quoted(
                        Objects.requireNonNullElse(e.getMessage(), e.getClass().getSimpleName()));
    }

    private static String fix(int status) {
        return switch (status) {
            case 301, 302, 307, 308 -> ". Sonde follows no redirect: give the final address";
            case 400 -> ". It must know the profiles of opentelemetry-proto 1.11";
            case 401, 403 -> ". Check OTEL_EXPORTER_OTLP_HEADERS";
            case 404 -> ". Check the path, and that it has a pipeline for profiles";
            case Response.TOO_LARGE -> ". Later requests are smaller";
            default -> "";
        };
    }

    private void retry(byte[] request, String cause, Duration asked) {
        long backoff = bounds.firstPause.toNanos() << Math.min(failuresInARow, MAX_DOUBLINGS);
        if (++failuresInARow % bounds.attempts == 0) {
            drop(request, cause);
        } else {
            failures.delayed(cause);
        }
        // The jitter keeps a fleet from coming back all at once.
        long pause = backoff / 2 + ThreadLocalRandom.current().nextLong(backoff);
        long least = (asked.compareTo(MAX_PAUSE) < 0 ? asked : MAX_PAUSE).toNanos();
        backlog.pause(Duration.ofNanos(Math.max(pause, least + pause / 4)), asked.isPositive());
    }

    /** One step for {@link FailureLog#end}, which must count the request either here or as left over. */
    private void drop(byte[] request, String cause) {
        synchronized (failures) {
            if (backlog.remove(request)) {
                failures.dropped(1, cause);
            }
        }
    }
}
