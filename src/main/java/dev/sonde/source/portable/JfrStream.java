package dev.sonde.source.portable;

import dev.sonde.decode.DecodedSample;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.ObjLongConsumer;
import jdk.jfr.Enabled;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Name;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;
import jdk.jfr.StackTrace;
import jdk.jfr.Timespan;
import jdk.jfr.consumer.EventStream;
import jdk.jfr.consumer.RecordedEvent;

/**
 * A recording of Flight Recorder's, for one kind of event. Its stream comes once a second and dies with the JVM's
 * shutdown, so whoever needs the latest events reads them from a file.
 */
public final class JfrStream implements AutoCloseable {
    private static final String MARK = "sonde.Mark";
    private static final long TIMEOUT_NANOS = 5_000_000_000L;
    private static final long CLOSE_READING_NANOS = 20_000;
    private static final int MAX_READINGS = 10;
    private static final long MANY_TICKS = 1_000_000_000;

    /** Events come in order, so when this one has come, all before it have. It also compares the two clocks. */
    @Name(MARK)
    @Enabled(false)
    @StackTrace(false)
    static final class Mark extends Event {
        long nanoTime;

        /** Read as a duration, it tells the nominal rate of the ticks. */
        @Timespan(Timespan.TICKS)
        long manyTicks = MANY_TICKS;
    }

    private static final class Marker implements Runnable {
        @Override
        public void run() {
            Mark mark = new Mark();
            int readings = 0;
            do {
                mark.nanoTime = System.nanoTime();
                mark.begin();
            } while (System.nanoTime() - mark.nanoTime >= CLOSE_READING_NANOS && ++readings < MAX_READINGS);
            mark.commit();
        }
    }

    private final Marker marker = new Marker();
    private final JfrEventMapper mapper;
    private final ObjLongConsumer<List<DecodedSample>> out;
    private final Recording recording;
    private final ReusableTempFile atExit;
    private final EventStream stream;
    private final JfrClock clock = new JfrClock();
    private final List<DecodedSample> batch = new ArrayList<>();

    /** The events since the last mark. The next one tells their times. */
    private final List<RecordedEvent> pending = new ArrayList<>();

    private Map<String, String> settings = Map.of();

    /** The end of the latest event that was taken. */
    private Instant latest = Instant.now();

    /** The same in ticks, on which the stream and a file agree. Their instants drift apart. */
    private long latestTicks = Long.MIN_VALUE;

    /** What ended by then was taken from a file. */
    private long readTicks = Long.MIN_VALUE;

    /** @param out takes samples, and the time before which no more will come */
    public JfrStream(JfrEventMapper mapper, ObjLongConsumer<List<DecodedSample>> out) throws IOException {
        if (!FlightRecorder.isAvailable()
                || FlightRecorder.getFlightRecorder().getEventTypes().stream()
                        .noneMatch(type -> type.getName().equals(mapper.event()))) {
            throw new UnsupportedOperationException("this JDK has no Flight Recorder with " + mapper.event());
        }
        this.mapper = mapper;
        this.out = out;
        atExit = ReusableTempFile.take();
        recording = new Recording();
        try {
            FlightRecorder.addPeriodicEvent(Mark.class, marker);
            recording.setName("Sonde");
            recording.setMaxSize(16 << 20);
            recording.setMaxAge(Duration.ofSeconds(30));
            recording.setDestination(atExit.path());
            recording.setDumpOnExit(true);
            tune();
            recording.start();
            marker.run();
            stream = EventStream.openRepository();
        } catch (IOException | RuntimeException e) {
            discard();
            throw e;
        }
    }

    private void tune() {
        Map<String, String> wanted = new HashMap<>(Map.of(MARK + "#enabled", "true", MARK + "#period", "250 ms"));
        wanted.put(mapper.event() + "#enabled", "true");
        mapper.settings().forEach((name, value) -> wanted.put(mapper.event() + '#' + name, value));
        if (!wanted.equals(settings)) {
            recording.setSettings(wanted);
            settings = wanted;
        }
    }

    /** Hands on samples until it is closed. */
    public void run() {
        stream.setStartTime(recording.getStartTime());
        stream.onFlush(this::tune);
        follow(stream);
    }

    private void follow(EventStream events) {
        events.setReuse(false);
        events.onEvent(mapper.event(), this::take);
        events.onEvent(MARK, this::take);
        // The default prints.
        events.onError(_ -> {});
        events.start();
    }

    private synchronized void take(RecordedEvent event) {
        long began = event.getLong("startTime");
        long ended = began + (event.hasField("duration") ? event.getLong("duration") : 0);
        if (ended <= readTicks) {
            return;
        }
        if (ended > latestTicks) {
            latestTicks = ended;
            latest = event.getEndTime();
        }
        if (event.getEventType().getName().equals(MARK)) {
            double nominalRate = (double) event.getDuration("manyTicks").toNanos() / MANY_TICKS;
            clock.synchronize(began, event.getLong("nanoTime"), nominalRate);
            mapPending();
            reach(event.getLong("nanoTime"));
        } else {
            pending.add(event);
        }
    }

    private void mapPending() {
        List<RecordedEvent> events = List.copyOf(pending);
        pending.clear();
        for (RecordedEvent event : events) {
            try {
                mapper.take(event, clock.nanoTime(event.getLong("startTime")), batch::add);
            } catch (RuntimeException _) {
                // One event that cannot be read is one sample less.
            }
        }
    }

    private void reach(long time) {
        mapper.reach(time, batch::add);
        List<DecodedSample> samples = List.copyOf(batch);
        batch.clear();
        out.accept(samples, time);
    }

    /** Hands on all that was sampled before the call. */
    public synchronized void catchUp() throws IOException {
        long time = System.nanoTime();
        try {
            marker.run();
            mapper.beforeCatchingUp();
            if (isShuttingDown()) {
                readLast();
            } else {
                readCopy();
            }
            mapPending();
        } finally {
            mapper.afterCatchingUp();
            reach(time);
        }
    }

    private static boolean isShuttingDown() {
        try {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return false;
        } catch (IllegalStateException e) {
            return true;
        }
    }

    /** Flight Recorder's own shutdown hook writes the file, and then closes the recording. */
    private void readLast() throws IOException {
        long deadline = System.nanoTime() + TIMEOUT_NANOS;
        while (recording.getState() != RecordingState.CLOSED && System.nanoTime() - deadline < 0) {
            LockSupport.parkNanos(1_000_000);
        }
        read(atExit.path());
    }

    private void readCopy() throws IOException {
        try (ReusableTempFile file = ReusableTempFile.take()) {
            try (Recording copy = recording.copy(true);
                    InputStream chunks = copy.getStream(latest, null);
                    OutputStream sink = Files.newOutputStream(file.path())) {
                if (chunks != null) {
                    chunks.transferTo(sink);
                }
            }
            read(file.path());
        }
    }

    private void read(Path file) throws IOException {
        if (Files.size(file) > 0) {
            readTicks = latestTicks;
            try (EventStream events = EventStream.openFile(file)) {
                follow(events);
            }
            readTicks = latestTicks;
        }
    }

    @Override
    public synchronized void close() throws IOException {
        stream.close();
        // A recording that is closed while Flight Recorder's hook ends it makes that hook complain.
        if (!isShuttingDown()) {
            discard();
        }
    }

    private void discard() throws IOException {
        FlightRecorder.removePeriodicEvent(marker);
        try (atExit;
                recording) {
            if (recording.getState() == RecordingState.RUNNING) {
                recording.setDumpOnExit(false);
                recording.setDestination(null);
            }
        }
    }
}
