package dev.sonde.codec.collapsed;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static dev.sonde.model.TestProfiles.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.TestProfiles;
import dev.sonde.sample.CallFrame.Kind;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CollapsedWriterTest {
    private final TestProfiles make = new TestProfiles();

    @Test
    void linesAreRootFirstAndSortedAsText() throws IOException {
        assertThat(lines(make.event(3 * MS, "run", "work"), make.event(2 * MS, "run0"), make.event(MS, "run")))
                .containsExactly("run 1", "run0 2", "run;work 3");
    }

    @Test
    void stacksThatDifferOnlyInLineOrKindAreOneLine() throws IOException {
        Frame main = frame("App.main");

        assertThat(lines(make.event(MS, main, frame("read")), make.event(MS, main.at(9, Kind.INLINED), frame("read"))))
                .containsExactly("App.main;read 2");
    }

    @Test
    void aNameCanEndNeitherAFrameNorALine() throws IOException {
        assertThat(lines(make.event(MS, "a;b", "c\r\nd", " "), make.event(MS, "a:b", "c\n\nd", "")))
                .containsExactly("a:b;c??d;[unnamed] 2");
    }

    @Test
    void roundingKeepsTheSumAndEachCallersShare() throws IOException {
        List<String> lines = lines(IntStream.range(0, 200)
                .mapToObj(i -> i < 100 ? make.event(1_400_000, "a", "f" + i) : make.event(1_600_000, "b", "f" + i))
                .toArray(Event[]::new));

        assertThat(sum(lines, "")).isEqualTo(300);
        assertThat(sum(lines, "a;")).isCloseTo(140, within(1L));
    }

    @Test
    void aLightStackIsKeptAtTheCostOfAHeavyOne() throws IOException {
        assertThat(lines(make.event(1, "a"), make.event(10 * MS, "b"), make.event(0, "c")))
                .containsExactly("a 1", "b 8", "c 1");
    }

    @Test
    void noStackIsDroppedWhenThereAreMoreStacksThanIntervals() throws IOException {
        assertThat(lines(make.event(1, "a"), make.event(1, "b"))).containsExactly("a 1", "b 1");
    }

    private static List<String> lines(Event... events) throws IOException {
        StringWriter out = new StringWriter();
        CollapsedWriter.write(dataset(events), out);
        return out.toString().lines().toList();
    }

    private static long sum(List<String> lines, String prefix) {
        return lines.stream()
                .filter(line -> line.startsWith(prefix))
                .mapToLong(line -> Long.parseLong(line.substring(line.lastIndexOf(' ') + 1)))
                .sum();
    }
}
