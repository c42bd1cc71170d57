package dev.sonde.codec;

import dev.sonde.model.Event;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** What holds for every recorded profile, and so is relied on, but which a file of any format may break. */
final class ProfileValidator {
    private static final Instant EARLIEST = Instant.ofEpochSecond(0, Long.MIN_VALUE + 1_000_000_000);
    private static final Instant LATEST = Instant.ofEpochSecond(0, Long.MAX_VALUE);

    private ProfileValidator() {}

    /** Sums that overflow refuse the file. Its samples are still of use without a start and a duration. */
    static ProfileData of(ProfileData data) throws IOException {
        requireSums(data);
        if (!data.start().isBefore(EARLIEST)
                && !data.duration().isNegative()
                && data.duration().compareTo(Duration.between(data.start(), LATEST)) <= 0) {
            return data;
        }
        String fault = "no recording begins at " + data.start() + " and lasts " + data.duration();
        return new ProfileData(
                        data.metric(), data.interval(), Instant.EPOCH, Duration.ZERO, data.events(), data.provenance())
                .warned(List.of(Provenance.damaged(fault)));
    }

    private static void requireSums(ProfileData data) throws IOException {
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
