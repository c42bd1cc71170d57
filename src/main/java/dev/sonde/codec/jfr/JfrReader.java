package dev.sonde.codec.jfr;

import dev.sonde.model.InputLimits;
import dev.sonde.model.Merging;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Reads the files of Sonde, the JDK and async-profiler, without the module {@code jdk.jfr}. */
public final class JfrReader {
    private JfrReader() {}

    /** A profile for each metric in the file, of which there is at least one. */
    public static List<ProfileData> read(Path file) throws IOException {
        try (SeekableByteChannel channel = Files.newByteChannel(file)) {
            Input in = new Input(channel);
            InputLimits.BYTES.check(in.size());
            FileState reading = new FileState(in.size());
            return judged(profiles(in, reading), reading);
        }
    }

    private static List<ProfileData> profiles(Input in, FileState reading) throws IOException {
        List<ProfileData> own = new ArrayList<>();
        ForeignProfiles foreign = new ForeignProfiles(reading);
        long position = 0;
        do {
            long start = position;
            position = in.size(); // without a header there is no telling where the next chunk is
            try {
                Chunk chunk = new Chunk(in, start, reading);
                position = chunk.end;
                chunk.open();
                if (chunk.hasEvents(OwnProfiles.PROFILE)) {
                    own.addAll(OwnProfiles.read(chunk, reading));
                } else {
                    foreign.read(chunk);
                }
            } catch (CorruptChunkException fault) {
                reading.note(fault);
            }
        } while (position < in.size());
        List<ProfileData> all = new ArrayList<>(foreign.finish());
        all.addAll(own);
        try {
            return Merging.byMetric(all);
        } catch (IllegalArgumentException e) {
            throw new IOException("its chunks add up to more than a profile can hold", e);
        }
    }

    private static List<ProfileData> judged(List<ProfileData> profiles, FileState reading) throws IOException {
        CorruptChunkException fault = reading.fault();
        if (fault == null) {
            if (profiles.isEmpty()) {
                throw new IOException("it is a JFR file without samples of CPU time, allocation or locks."
                        + " Record for longer, or with settings=profile");
            }
            return profiles;
        }
        if (!reading.hasStacks()
                || profiles.stream().allMatch(data -> data.events().isEmpty())) {
            throw fault;
        }
        List<String> warning = List.of(Provenance.damaged(String.valueOf(fault.getMessage())));
        return profiles.stream().map(data -> data.warned(warning)).toList();
    }
}
