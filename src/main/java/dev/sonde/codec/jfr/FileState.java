package dev.sonde.codec.jfr;

import dev.sonde.model.InputLimits;
import dev.sonde.model.StackTable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** What all chunks of a file share: its stacks, its first fault, and the counts that are held to limits. */
final class FileState {
    private static final long SPARE_WORK = 64 << 20;
    private static final int WORK_PER_BYTE = 32;

    final StackTable stacks = new StackTable(Integer.MAX_VALUE);

    private @Nullable CorruptChunkException fault;
    private long workLeft;
    private long samples;
    private long frames;

    FileState(long fileSize) {
        workLeft = SPARE_WORK + WORK_PER_BYTE * fileSize;
    }

    void note(CorruptChunkException found) {
        if (fault == null) {
            fault = found;
        }
    }

    /** For damage that may recur in every event. */
    void noteOnce(long position, String cause) {
        if (fault == null) {
            fault = new CorruptChunkException(position, cause);
        }
    }

    @Nullable
    CorruptChunkException fault() {
        return fault;
    }

    /** Counts bytes decoded and characters copied, since a few bytes can refer to a huge constant over and over. */
    void spend(long work) throws IOException {
        workLeft -= work;
        if (workLeft < 0) {
            throw new IOException(
                    "its names unpack to more than " + WORK_PER_BYTE + " times the file's size, which is the limit");
        }
    }

    void countSample() throws IOException {
        InputLimits.SAMPLES.check(++samples);
    }

    void countFrames(int count) throws IOException {
        frames += count;
        InputLimits.STACKS.check(frames);
    }

    boolean hasStacks() {
        return frames > 0;
    }
}
