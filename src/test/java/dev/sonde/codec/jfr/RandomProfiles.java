package dev.sonde.codec.jfr;

import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Loss;
import dev.sonde.model.Origin;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Profiles with every kind of value, and names that are hard to write. */
final class RandomProfiles {
    private static final String[] PIECES = {
        "", "a", "B", ".", "/", "[", "[]", ";", "=", ",", "\\", "\0", "\n", "é", "😀", "\uD800", "(I)V", "$$Lambda/1"
    };

    private final Random random;
    private final TestProfiles make = new TestProfiles();

    RandomProfiles(long seed) {
        random = new Random(seed);
    }

    List<ProfileData> profiles() {
        List<ProfileData> profiles = new ArrayList<>();
        for (Metric metric : Metric.values()) {
            if (profiles.isEmpty() || random.nextBoolean()) {
                profiles.add(random.nextInt(profiles.size() + 1), profile(metric));
            }
        }
        return profiles;
    }

    private ProfileData profile(Metric metric) {
        long interval = 1 + random.nextLong(1L << random.nextInt(50));
        List<Event> events = new ArrayList<>();
        for (int left = random.nextInt(20); left > 0; left--) {
            Frame[] frames = new Frame[1 + random.nextInt(4)];
            Arrays.setAll(frames, _ -> frame());
            Origin origin = new Origin(
                    random.nextLong() >> random.nextInt(64),
                    text(),
                    any(Thread.State.values()),
                    random.nextBoolean() ? Map.of() : Map.of(text(), text(), text() + '!', text()));
            long weight = random.nextLong(4 * interval);
            events.add(new Event(
                    make.stack(frames), weight, 1 + random.nextInt(9), random.nextLong(), origin, any(Flaw.values())));
        }
        return new ProfileData(
                metric,
                interval,
                Instant.ofEpochSecond(random.nextInt(), random.nextInt()),
                Duration.ofNanos(random.nextLong(1L << 50)),
                events,
                new Provenance(Map.of(any(Loss.values()), interval), List.of(text(), text()), List.of(text())));
    }

    private Frame frame() {
        Kind kind = any(Kind.values());
        return switch (random.nextInt(5)) {
            case 0 -> Frame.TRUNCATED;
            case 1 -> Frame.function(text(), Kind.TYPE);
            case 2 -> Frame.function(text(), kind).at(random.nextInt(3) - 1, kind);
            default -> Frame.method(text(), text(), text(), random.nextInt() >> random.nextInt(32), kind);
        };
    }

    private String text() {
        return random.nextBoolean() ? any(PIECES) : any(PIECES) + any(PIECES) + any(PIECES);
    }

    private <T> T any(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
