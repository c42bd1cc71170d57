package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static dev.sonde.report.Pages.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.TestProfiles;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Each test judges what one visit of {@code driver.js} saw on its page of {@link Pages}. */
class FlameGraphPageTest {
    private static Map<String, List<String>> seen = Map.of();

    @BeforeAll
    static void visit() throws IOException, InterruptedException {
        seen = Visits.of(new Pages().byVisit(), Scratch.folder());
    }

    @Test
    void thePageRefersToNoOtherFile() throws IOException {
        assertThat(Pages.of(dataset(new TestProfiles().event(MS, "App.main"))))
                .contains("default-src 'none'")
                .doesNotContainPattern("https?:|src=|href=|url\\(|\nimport ");
    }

    @Test
    void aMousePointsZoomsAndGoesBackWhileTheSearchCountsEachSampleOnce() {
        assertSeen("mouse", """
                legend: compiled inlined native
                warnings: Too short.
                time: hidden
                filters:
                colours: inlined native compiled
                tooltip: App.walk Total 40.0% (40 ms) Self 30.0% (30 ms) Margin ± 37.8 points \
                Kind inlined 75.0% compiled 25.0%
                matched: Matched 40.0% (40 ms)
                colours: match faded faded
                status: 50.0% (50 ms) in App.main
                matched: Matched 40.0% (40 ms), 80.0% of the zoom
                matched: No match
                matched: Matched 50.0% (50 ms), 100.0% of the zoom
                matched: Not a regular expression
                matched: No match
                matched: hidden
                colours: inlined native inlined
                colours: inlined native compiled
                status: 50.0% (50 ms) in App.main
                """);
    }

    @Test
    void keysAloneMoveZoomAndSearch() {
        assertSeen("keys", """
                tooltip: App.read Total 10.0% (10 ms) Self 10.0% (10 ms) Margin ± 32.6 points Kind native 100.0%
                status: 40.0% (40 ms) in App.walk
                status: 40.0% (40 ms) in App.walk
                status: 50.0% (50 ms) in App.main
                matched: Matched 40.0% (40 ms)
                tooltip: App.walk Total 10.0% (10 ms) Self 10.0% (10 ms) Margin ± 32.6 points Kind compiled 100.0%
                matched: hidden
                matched: Matched 50.0% (50 ms), 0.0% of the zoom
                status: 50.0% (50 ms) in Other.work
                keys shown: true
                """);
    }

    @Test
    void theReversedViewPutsCallersBelowTheInnermostFrames() {
        assertSeen("reversed", """
                tooltip: App.walk Total 40.0% (40 ms) Margin ± 37.8 points Kind inlined 75.0% compiled 25.0%
                tooltip: App.main Total 30.0% (30 ms) Margin ± 36.8 points Kind compiled 100.0%
                tooltip: App.walk Total 10.0% (10 ms) Margin ± 32.6 points Kind compiled 100.0%
                matched: Matched 50.0% (50 ms)
                """);
    }

    @Test
    void theTableSortsCountsRecursionOnceAndLeadsToTheGraph() {
        assertSeen("table", """
                Self Self time Total Total time Method | 50.0% 50 ms 50.0% 50 ms Other.work | \
                40.0% 40 ms 40.0% 40 ms App.walk | 10.0% 10 ms 10.0% 10 ms App.read | \
                – – 50.0% 50 ms App.main | – – 50.0% 50 ms Other.run
                App.main | Other.run | Other.work | App.walk | App.read
                App.read | App.walk | App.main | Other.run | Other.work
                matched: Matched 50.0% (50 ms)
                App.main | App.read | App.walk
                methods: hidden
                matched: Matched 10.0% (10 ms)
                """);
    }

    @Test
    void theSwitchRepaintsThePageAndTheGraph() {
        String light = "rgb(255, 255, 255) compiled";
        String dark = "rgb(20, 23, 28) compiled";

        assertThat(seen.get("theme")).isIn(List.of(light, dark, light), List.of(dark, light, dark));
    }

    @Test
    void filtersByThreadAndLabelCombineAndCanBeUndone() {
        assertSeen("filters", """
                Thread all pool-* (60.0%) main (40.0%) pool-1 (30.0%) pool-2 (30.0%) | \
                route all (none) (40.0%) /a (40.0%) /b (20.0%)
                selected: Selected 60.0% (60 ms, 60 samples)
                selected: Selected 20.0% (20 ms, 20 samples)
                tooltip: App.c Total 100.0% (20 ms) Self 100.0% (20 ms) Margin ± 8.1 points Kind compiled 100.0%
                message: No samples in this selection.
                viewport: hidden
                selected: Selected 60.0% (60 ms, 60 samples)
                selected: hidden
                """);
    }

    @Test
    void theTimelinePicksARangeByMouseAndByKeys() {
        assertSeen("timeline", """
                range: 500 ms to 1.51 s
                selected: Selected 50.0% (50 ms, 50 samples)
                range: 100 ms to 300 ms
                selected: Selected 40.0% (40 ms, 40 samples)
                """);
    }

    @Test
    void aLiveProfileShowsBytesAndAges() {
        assertSeen("live", """
                axis: Age
                tooltip: all Total 100.0% (4 MB) Mean age 1.15 s
                range: Aged 1 s to 2 s
                selected: Selected 75.0% (3 MB, 6 samples)
                Self Self size Total Total size Mean age Method | 100.0% 3 MB 100.0% 3 MB 1.5 s App.old
                """);
    }

    /** The margins are those that {@link DiffsTest} finds in the summary of the same profiles. */
    @Test
    void aDiffColoursChangesOfShareGreysNoiseAndShowsWhatIsGone() {
        assertSeen("diff", """
                legend: grew shrank within noise
                time: hidden
                colours: grew shrank shrank noise
                tooltip: App.add Total 0.0% (0 ns) → 29.5% (590 ms) Self 0.0% (0 ns) → 29.5% (590 ms) \
                Change +29.5 ± 2.0 points: new
                tooltip: App.old Total 10.0% (100 ms) → 0.0% (0 ns) Self 10.0% (100 ms) → 0.0% (0 ns) \
                Change −10.0 ± 1.9 points: gone
                tooltip: App.parse Total 40.0% (400 ms) → 20.0% (400 ms) Self 40.0% (400 ms) → 20.0% (400 ms) \
                Change −20.0 ± 3.5 points: shrank
                tooltip: App.same Total 50.0% (500 ms) → 50.5% (1.01 s) Self 50.0% (500 ms) → 50.5% (1.01 s) \
                Change +0.5 ± 3.8 points: within noise
                matched: Matched 40.0% (400 ms) → 20.0% (400 ms)
                App.add | App.parse | App.old | App.same
                """);
    }

    @Test
    void namesOfMethodsThreadsAndLabelsStayText() {
        assertSeen("markup", """
                tooltip: NAME Total 100.0% (4 ms) Self 100.0% (4 ms) Margin ± 24.5 points Kind native 100.0%
                Thread all NAME (75.0%) main (25.0%) | KEY all NAME (75.0%) (none) (25.0%)
                NAME
                elements made from names: 0
                """.replace("NAME", MARKUP).replace("KEY", MARKUP.substring(21)));
    }

    @Test
    void aStackOf65536FramesDrawsBothWaysUp() {
        assertSeen("deep", """
                colours: compiled
                status: 100.0% (1 ms) in Deep.level65536
                colours: compiled
                status: 100.0% (1 ms) in Deep.level1
                the canvas fits the window: true
                """);
    }

    @Test
    void anEmptyOrDamagedProfileGetsAMessageInPlaceOfTheTools() {
        assertSeen("empty", "message: No samples were taken.\nsearch: hidden");
        assertSeen("damaged", """
                message: Cannot draw this profile: it refers to a row 91 that it does not have.
                search: hidden
                """);
    }

    private static void assertSeen(String visit, String lines) {
        assertThat(seen.get(visit)).containsExactlyElementsOf(lines.lines().toList());
    }
}
