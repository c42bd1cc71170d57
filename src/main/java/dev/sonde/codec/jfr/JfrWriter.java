package dev.sonde.codec.jfr;

import dev.sonde.model.ProfileData;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Writes one chunk. Types and constants come before the events, so a file that is cut off keeps its first samples. */
public final class JfrWriter {
    private static final int COMPRESSED_INTEGERS = 1;

    private JfrWriter() {}

    /** Writes profiles of different metrics. */
    public static void write(List<ProfileData> profiles, OutputStream out) throws IOException {
        long start =
                profiles.stream().mapToLong(data -> nanos(data.start())).min().orElseThrow();
        long end = profiles.stream()
                .mapToLong(data -> nanos(data.start().plus(data.duration())))
                .max()
                .orElseThrow();
        Schema schema = new Schema();
        ConstantPools pools = new ConstantPools();
        Output events = new EventWriter(schema, pools, start).write(profiles);
        Output metadata = schema.metadata(start + events.size());
        List<Output> parts = new ArrayList<>(List.of(metadata));
        parts.addAll(pools.checkpoint(schema));
        parts.add(events);
        out.write(ByteBuffer.allocate(Header.SIZE)
                .putInt(Header.MAGIC)
                .putShort(Header.MAJOR)
                .putShort((short) 0)
                .putLong(Header.SIZE + parts.stream().mapToLong(Output::size).sum())
                .putLong(Header.SIZE + metadata.size())
                .putLong(Header.SIZE)
                .putLong(start)
                .putLong(Math.max(0, end - start))
                .putLong(0)
                .putLong(Header.NANOS_A_SECOND)
                .putInt(COMPRESSED_INTEGERS)
                .array());
        for (Output part : parts) {
            part.writeTo(out);
        }
    }

    /** Since 1970, or the nearest that fits. */
    static long nanos(Instant time) {
        return TimeUnit.NANOSECONDS.convert(Duration.ofSeconds(time.getEpochSecond(), time.getNano()));
    }
}
