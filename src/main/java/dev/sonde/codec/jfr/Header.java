package dev.sonde.codec.jfr;

import java.io.IOException;

/** The start of a chunk. Its offsets count from the chunk's own first byte. */
record Header(
        long size, long lastCheckpoint, long metadata, long startNanos, long nanos, long startTicks, long frequency) {
    static final int SIZE = 68;
    static final int MAGIC = 0x464C5200;
    static final short MAJOR = 2;
    static final long NANOS_A_SECOND = 1_000_000_000;

    static Header read(Input in, long start) throws IOException {
        in.span(start, start + SIZE);
        if (in.fixed(4) != MAGIC) {
            throw new CorruptChunkException(start, "no chunk starts here");
        }
        long major = in.fixed(2);
        long minor = in.fixed(2);
        if (major == 0) {
            throw new CorruptChunkException(
                    start,
                    "a chunk has version 0." + minor
                            + " of JFR, which Oracle's JDK 7 and 8 write. Convert the file with JDK Mission Control's parser, as jfr-flame-graph does, to collapsed text; or record with OpenJDK 8u262 or later");
        }
        if (major > MAJOR) {
            throw new CorruptChunkException(
                    start,
                    "a chunk has version " + major + '.' + minor + " of JFR, and Sonde reads versions 1 and " + MAJOR
                            + ", which OpenJDK 8u262 and JDK 9 or later write");
        }
        Header header =
                new Header(in.fixed(8), in.fixed(8), in.fixed(8), in.fixed(8), in.fixed(8), in.fixed(8), in.fixed(8));
        if (header.frequency <= 0) {
            throw new CorruptChunkException(start, "a chunk's clock has no speed");
        }
        return header;
    }

    long toNanos(long ticks) {
        return frequency == NANOS_A_SECOND ? ticks : (long) (ticks * ((double) NANOS_A_SECOND / frequency));
    }

    long toEpochNanos(long ticks) {
        return startNanos + toNanos(ticks - startTicks);
    }
}
