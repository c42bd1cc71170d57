package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.codec.Formats;
import dev.sonde.model.Event;
import dev.sonde.model.Flaw;
import dev.sonde.model.Frame;
import dev.sonde.model.Loss;
import dev.sonde.model.NamePattern;
import dev.sonde.model.Origin;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Provenance;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.sample.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RoundTripTest {
    private static final List<String> PIECES = List.of(
            "a",
            "b.c",
            " 1",
            ";",
            "\n",
            "\r",
            "\0",
            "\"",
            "\\u0041",
            "é",
            "\uD83D",
            "\uDD25",
            "\uFEFF",
            "</script>",
            "<!--",
            "{{profile}}",
            "\nend\n",
            FlameGraphPage.DATA_TAG + "\n");

    private final TestProfiles make = new TestProfiles();

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPageAndAJfrFileKeepEverything(int seed) {
        ProfileData data = randomProfile(new Random(seed));

        assertSame(saveAndRead(data, "a.html"), data);
        assertSame(saveAndRead(data, "a.jfr"), data);
    }

    /** Collapsed text rounds to intervals, so only it may move a share, and by no more than one interval a line. */
    @ParameterizedTest
    @MethodSource("seeds")
    void totalsAndSharesSurviveAnyChainOfFormats(int seed) {
        Random random = new Random(seed);
        Metric metric = List.of(Metric.values()).get(seed % Metric.values().length);
        ProfileData made = TestProfiles.large(300, 40);
        ProfileData first =
                new ProfileData(metric, MS, made.start(), made.duration(), made.events(), made.provenance());
        List<String> formats = new ArrayList<>(List.of("a.html", "a.jfr", "a.pb.gz", "a.collapsed"));
        boolean inIntervals = metric == Metric.CPU || metric == Metric.WALL;
        Collections.shuffle(formats, random);

        ProfileData data = first;
        for (String name : formats) {
            long before = data.total();
            Formats.save(data, folder.resolve(name));
            data = Formats.read(folder.resolve(name), metric);
            if (inIntervals && name.equals("a.collapsed")) {
                assertThat(data.trust().samples()).isEqualTo(Math.round((double) before / MS));
            } else {
                assertThat(data.total()).as(name).isEqualTo(before);
            }
        }
        for (CallFrame frame : pick(random, first.events()).frames()) {
            NamePattern pattern = new NamePattern(frame.name());
            assertThat(data.share(pattern)).isCloseTo(first.share(pattern), within(inIntervals ? 0.01 : 0));
            assertThat(data.selfShare(pattern)).isCloseTo(first.selfShare(pattern), within(inIntervals ? 0.01 : 0));
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void collapsedTextKeepsTheSumAndIsWrittenTheSameAgain(int seed) throws IOException {
        ProfileData any = randomProfile(new Random(seed));
        ProfileData data = new ProfileData(
                Metric.CPU, any.interval(), any.start(), any.duration(), any.events(), any.provenance());

        ProfileData read = saveAndRead(data, "a.collapsed");
        Formats.save(read, folder.resolve("b.collapsed"));

        assertThat(read.trust().samples()).isEqualTo(Math.round((double) data.total() / (double) data.interval()));
        assertThat(folder.resolve("b.collapsed")).hasBinaryContent(Files.readAllBytes(folder.resolve("a.collapsed")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.html", "a.collapsed", "a.jfr", "a.pb.gz"})
    void theDeepestStackSurvives(String name) {
        assertThat(saveAndRead(dataset(make.deep(MS, 65_536)), name)
                        .events()
                        .getFirst()
                        .frames())
                .hasSize(65_536);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.html", "a.collapsed", "a.jfr", "a.pb.gz"})
    void anEmptyProfileSurvives(String name) {
        assertThat(saveAndRead(dataset(), name).events()).isEmpty();
    }

    private ProfileData saveAndRead(ProfileData data, String name) {
        Formats.save(data, folder.resolve(name));
        return Formats.read(folder.resolve(name), null);
    }

    private static void assertSame(ProfileData actual, ProfileData expected) {
        assertThat(actual.with(List.of())).isEqualTo(expected.with(List.of()));
        assertThat(values(actual)).isEqualTo(values(expected));
    }

    /** Events themselves compare their stacks by identity. */
    private static List<List<Object>> values(ProfileData data) {
        return data.events().stream()
                .map(e -> List.<Object>of(e.frames(), e.weight(), e.count(), e.epochNanos(), e.origin(), e.flaw()))
                .toList();
    }

    private ProfileData randomProfile(Random random) {
        Supplier<String> text = () -> String.join("", several(random, 4, () -> pick(random, PIECES)));
        Supplier<Kind> kind = () -> pick(random, List.of(Kind.values()));
        List<Frame> frames = several(
                random,
                12,
                () -> random.nextBoolean()
                        ? Frame.function(text.get(), kind.get())
                        : Frame.method(text.get(), text.get(), text.get(), random.nextInt(-1, 500), kind.get()));
        List<Origin> origins = several(
                random,
                4,
                () -> new Origin(
                        random.nextLong(),
                        text.get(),
                        pick(random, List.of(Thread.State.values())),
                        random.nextBoolean() ? Map.of() : Map.of("", text.get(), text.get(), "")));
        long interval = random.nextLong(1_000, 10 * MS);
        List<Event> events = several(
                random,
                80,
                () -> new Event(
                        make.stack(
                                several(random, 5, () -> pick(random, frames)).toArray(Frame[]::new)),
                        random.nextLong(interval, 3 * interval),
                        random.nextLong(1, 4),
                        random.nextLong(),
                        pick(random, origins),
                        pick(random, List.of(Flaw.values()))));
        Provenance provenance = new Provenance(
                Map.of(pick(random, List.of(Loss.values())), random.nextLong(100 * MS)),
                several(random, 2, text),
                several(random, 2, text),
                random.nextBoolean() ? OutOfScopeWork.NONE : new OutOfScopeWork(random.nextDouble(), text.get()),
                random.nextBoolean()
                        ? OwnCode.UNKNOWN
                        : new OwnCode("app=" + text.get(), Set.copyOf(several(random, 3, text))));
        Instant start = Instant.ofEpochSecond(0, random.nextLong());
        return new ProfileData(
                pick(random, List.of(Metric.values())),
                interval,
                start,
                Duration.ofNanos(random.nextLong(1L << 50)),
                events,
                provenance);
    }

    private static <T> List<T> several(Random random, int most, Supplier<T> next) {
        return Stream.generate(next).limit(random.nextInt(1, most + 1)).toList();
    }

    private static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
