package dev.sonde.format;

import dev.sonde.store.Dataset;
import dev.sonde.store.Event;
import dev.sonde.store.Provenance;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What holds for every recorded profile, and so is relied on, but which a file of any format may break. */
final class Plausible {
    private static final Instant EARLIEST = Instant.ofEpochSecond(0, Long.MIN_VALUE + 1_000_000_000);
    private static final Instant LATEST = Instant.ofEpochSecond(0, Long.MAX_VALUE);

    private Plausible() {}

    /** Sums that overflow refuse the file. Its samples are still of use without a start and a duration. */
    static Dataset of(Dataset data) throws IOException {
        requireSums(data);
        if (!data.start().isBefore(EARLIEST)
                && !data.duration().isNegative()
                && data.duration().compareTo(Duration.between(data.start(), LATEST)) <= 0) {
            return data;
        }
        String fault = "no recording begins at " + data.start() + " and lasts " + data.duration();
        return new Dataset(
                        data.metric(), data.interval(), Instant.EPOCH, Duration.ZERO, data.events(), data.provenance())
                .warned(List.of(Provenance.damaged(fault)));
    }

    private static void requireSums(Dataset data) throws IOException {
        try {
            long count = 0;
            for (Event event : data.events()) {
                count = Math.addExact(count, event.count());
            }
            long lost = data.interval() / 2; // a loss is rounded to intervals
            for (long weight : data.provenance().losses().values()) {
                lost = Math.addExact(lost, weight);
            }
        } catch (ArithmeticException e) {
            throw new IOException("its counts or losses add up to more than a profile can hold", e);
        }
    }
}
