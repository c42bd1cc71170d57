package dev.sonde.report;

import static dev.sonde.model.TestProfiles.MS;
import static dev.sonde.model.TestProfiles.dataset;
import static dev.sonde.report.Pages.MARKUP;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.TestProfiles;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** Each test judges what one visit of {@code driver.js} saw on its page of {@link Pages}. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FlameGraphPageTest {
    @AutoClose
    private final Visits visits;

    FlameGraphPageTest() throws IOException {
        visits = new Visits(new Pages().byVisit());
    }

    @Test
    void thePageRefersToNoOtherFile() throws IOException {
        assertThat(Pages.of(dataset(new TestProfiles().event(MS, "App.main"))))
                .contains("default-src 'none'")
                .doesNotContainPattern("https?:|src=|href=|url\\(|\nimport ");
    }

    @Test
    void aMousePointsZoomsAndGoesBackWhileTheSearchCountsEachSampleOnce() throws IOException {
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
                matched: No match. Nearest: App.main App.read App.walk
                matched: Matched 50.0% (50 ms), 100.0% of the zoom
                matched: Not a regular expression
                matched: No match. Nearest: App.walk App.main App.read
                matched: hidden
                colours: inlined native inlined
                colours: inlined native compiled
                status: 50.0% (50 ms) in App.main
                """);
    }

    @Test
    @Tag("long")
    void keysAloneMoveZoomAndSearch() throws IOException {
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
    void theReversedViewPutsCallersBelowTheInnermostFrames() throws IOException {
        assertSeen("reversed", """
                tooltip: App.walk Total 40.0% (40 ms) Margin ± 37.8 points Kind inlined 75.0% compiled 25.0%
                tooltip: App.main Total 30.0% (30 ms) Margin ± 36.8 points Kind compiled 100.0%
                tooltip: App.walk Total 10.0% (10 ms) Margin ± 32.6 points Kind compiled 100.0%
                matched: Matched 50.0% (50 ms)
                """);
    }

    @Test
    @Tag("long")
    void theTableSortsCountsRecursionOnceAndLeadsToTheGraph() throws IOException {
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
    void theSwitchRepaintsThePageAndTheGraph() throws IOException {
        String light = "rgb(255, 255, 255) compiled";
        String dark = "rgb(20, 23, 28) compiled";

        assertThat(visits.seenBy("theme")).isIn(List.of(light, dark, light), List.of(dark, light, dark));
    }

    @Test
    void filtersByThreadAndLabelCombineAndCanBeUndone() throws IOException {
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
    void theTimelinePicksARangeByMouseAndByKeys() throws IOException {
        assertSeen("timeline", """
                range: 500 ms to 1.51 s
                selected: Selected 50.0% (50 ms, 50 samples)
                range: 100 ms to 300 ms
                selected: Selected 40.0% (40 ms, 40 samples)
                """);
    }

    @Test
    void aLiveProfileShowsBytesAndAges() throws IOException {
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
    void aDiffColoursChangesOfShareGreysNoiseAndShowsWhatIsGone() throws IOException {
        assertSeen("diff", """
                legend: own code grew shrank within noise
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
    @Tag("long")
    void ownCodeHasItsColourAndFoldingKeepsTheTotalAndTheZoom() throws IOException {
        assertSeen("own", """
                own: Own code: loaded from shop.jar
                legend: own code compiled native
                colours: compiled own own compiled
                status: 60.0% (60 ms) in acme.Cart.total
                column: [no own code]
                column: acme.Shop.main > acme.Cart.total > java.util.List.forEach > acme.Cart.price
                column: acme.Shop.main > acme.Cart.total > java.util.List.forEach
                tooltip: all Total 100.0% (100 ms)
                40.0% 40 ms 40.0% 40 ms acme. Cart.price | 30.0% 30 ms 50.0% 50 ms java.util. List.forEach | \
                20.0% 20 ms 20.0% 20 ms [no own code] | 10.0% 10 ms 60.0% 60 ms acme. Cart.total | \
                – – 80.0% 80 ms acme. Shop.main
                status: 50.0% (50 ms) in java.util.List.forEach
                column: java.lang.Thread.run > acme.Shop.main > acme.Cart.total > java.util.List.forEach > \
                java.util.Itr.next > acme.Cart.price
                """);
    }

    @Test
    @Tag("long")
    void hidingGivesTimeToTheCallerFocusKeepsSamplesAndEachCanBeTakenBack() throws IOException {
        assertSeen("hiding", """
                column: java.lang.Thread.run > acme.Shop.main > acme.Cart.total > java.util.Itr.next > \
                acme.Cart.price
                tooltip: acme.Cart.total Total 60.0% (60 ms) Self 40.0% (40 ms) Margin ± 9.4 points Kind compiled \
                100.0%
                column: [hidden]
                tooltip: all Total 100.0% (100 ms)
                chips: Focus: Cart.price Hidden: List.forEach Hidden: Itr.next Hidden: gc_work
                selected: Selected 40.0% (40 ms, 40 samples)
                address: #focus=acme.Cart.price&hide=java.util.List.forEach&hide=java.util.Itr.next&hide=gc_work
                column: acme.Cart.price > acme.Cart.price > acme.Cart.price > acme.Shop.main > java.lang.Thread.run
                chips: Hidden: List.forEach Hidden: gc_work
                selected: hidden
                chips: hidden
                """);
    }

    @Test
    void callersCalleesAndLinesCountARecursiveSampleOnce() throws IOException {
        assertSeen("calls", """
                subject: acme.Cart.total Total 60.0% (60 ms), self 10.0% (10 ms)
                callers: Total Total time Caller 60.0% 60 ms acme. Shop.main
                callees: Total Total time Callee 50.0% 50 ms java.util. List.forEach
                lines: Self Self time Total Total time Line – – 50.0% 50 ms 21 10.0% 10 ms 10.0% 10 ms 22
                lines: Self Self time Total Total time Line – – 50.0% 50 ms 10 – – 20.0% 20 ms 12 – – 10.0% 10 ms 11
                subject: acme.Cart.price Total 40.0% (40 ms), self 40.0% (40 ms)
                callers: Total Total time Caller 20.0% 20 ms acme. Cart.price 20.0% 20 ms acme. Shop.main 20.0% \
                20 ms java.util. Itr.next
                callees: Total Total time Callee 20.0% 20 ms acme. Cart.price
                lines: Self Self time Total Total time Line 40.0% 40 ms 40.0% 40 ms 40 – – 20.0% 20 ms 41
                address: #view=calls&method=acme.Cart.price
                subject: acme.Cart.price No samples of it in this view
                callers: Total Total time Caller None
                """);
    }

    @Test
    @Tag("long")
    void aSearchTakesFlagsAlternativesAndStarsAndOffersTheNearestNames() throws IOException {
        assertSeen("searching", """
                Cart.price | Cart.total
                Cart.price | Cart.total
                Cart.price | gc_work
                Itr.next | gc_work
                List.forEach
                Cart.price
                matched: This search could take too long: use fewer repeats or alternatives
                matched: No match. Nearest: Cart.total Cart.price Itr.next
                matched: Matched 60.0% (60 ms)
                matched: Matched 50.0% (50 ms)
                matched: No match in this view
                """);
    }

    @Test
    @Tag("long")
    void nextAndPreviousReachMatchesThatAreTooNarrowToDraw() throws IOException {
        assertSeen("matches", """
                matched: Matched 100.0% (100 s)
                1 of 3: App.needle Total 100.0% (100 s)
                2 of 3: App.needle Total <0.1% (2 ms)
                3 of 3: App.needle Total <0.1% (1 ms)
                2 of 3: App.needle Total <0.1% (2 ms)
                matched: Matched <0.1% (3 ms)
                1 of 2: App.thin Total <0.1% (2 ms)
                2 of 2: App.thinner Total <0.1% (1 ms)
                1 of 2: App.thin Total <0.1% (2 ms)
                2 of 2: App.thinner Total <0.1% (1 ms)
                """);
    }

    @Test
    @Tag("long")
    void anAddressGivesItsViewAndABadOneGivesThePlainViewAndStaysText() throws IOException {
        assertSeen("address", """
                notice: hidden
                selected: Selected 50.0% (50 ms, 50 samples)
                range: 0 s to 1 s
                chips: Hidden: Cart.total
                threads: hidden
                40.0% 20 ms 40.0% 20 ms acme. Cart.price | – – 100.0% 50 ms acme. Shop.main
                plain: an escape is broken.
                plain: "<img id="markup" src="x">" makes no sense here.
                plain: "<img id="markup" src="x">" makes no sense here.
                plain: "__proto__" makes no sense here.
                plain: "methods, graph" makes no sense here.
                plain: "9-1" makes no sense here.
                plain: "1e999-NaN" makes no sense here.
                plain: "../.." makes no sense here.
                plain: "thread:nobody" makes no sense here.
                plain: "constructor" makes no sense here.
                plain: "1" makes no sense here.
                plain: "Cart.totl" is not in this profile (the nearest: acme.Cart.total, acme.Cart.price, \
                java.util.Itr.next).
                notice: hidden
                <img id="markup" src="x">
                elements made from the address: 0
                """);
    }

    @Test
    void eachThreadHasALaneOfItsStatesAndUnnamedVirtualThreadsShareOne() throws IOException {
        assertSeen("lanes", """
                lane-names: main (unnamed virtual threads)
                states: runnable blocked waiting timed waiting GC pause safepoint waiting for CPU
                filters: Thread all (unnamed virtual threads) (60.0%) main (40.0%) State all runnable (30.0%) \
                timed waiting (30.0%) waiting (30.0%) blocked (10.0%)
                runnable blocked gc-pause safepoint waiting
                tooltip: main, 1 s to 1.01 s GC pause 6 ms waiting for CPU 4 ms
                pauses at: 1005
                selected: Selected 60.0% (60 ms, 60 samples)
                faded faded faded faded waiting
                selected: Selected 20.0% (20 ms, 20 samples)
                threads: hidden
                address: #lanes=off&range=0.9-1.6
                """);
    }

    @Test
    @Tag("long")
    void inACpuProfileTheCollectorsOperationsAndThreadsMarkPauses() throws IOException {
        assertSeen("pauses", "pauses at: 505 1005");
    }

    @Test
    void typesAreCalledTypesAndOutlastFolding() throws IOException {
        assertSeen("types", """
                column: App.read > java.io.In.all > byte[]
                column: [no own code] > byte[]
                view-methods: Methods and types
                status: 3 methods and 1 type. Click a heading to sort, or a name to see it.
                columns: Self Self size Total Total size Method or type
                100.0% 4 MB 100.0% 4 MB byte[] type
                subject: byte[] Total 100.0% (4 MB)
                callers: Total Total size Caller 100.0% 4 MB java.io. In.grow
                callees: hidden
                lines: hidden
                """);
    }

    @Test
    void aDiffSortsByTheFiguresShownAndFiltersByAThreadThatOneSideLacks() throws IOException {
        assertSeen("diffTools", """
                filters: Thread all main (100.0% → 80.0%) added (0.0% → 20.0%)
                Self change | App.add | App.same | App.parse
                descending
                Self change | App.parse | App.same | App.add
                ascending
                Total before | App.parse | App.same | App.add
                descending
                selected: Selected 0.0% (0 ns, 0 samples) → 20.0% (200 ms, 200 samples)
                rows: +100.0 – 100.0% +100.0 – 100.0% App.add
                address: #view=methods&sort=total-before&filters=thread:added
                colours: grew grew
                subject: App.parse Total 60.0% (600 ms) → 30.0% (300 ms), self 60.0% (600 ms) → 30.0% (300 ms)
                """);
    }

    @Test
    void namesOfMethodsThreadsAndLabelsStayText() throws IOException {
        assertSeen("markup", """
                tooltip: NAME Total 100.0% (4 ms) Self 100.0% (4 ms) Margin ± 24.5 points Kind native 100.0%
                Thread all NAME (75.0%) main (25.0%) | KEY all NAME (75.0%) (none) (25.0%)
                NAME
                elements made from names: 0
                """.replace("NAME", MARKUP).replace("KEY", MARKUP.substring(21)));
    }

    @Test
    @Tag("long")
    void aStackOf65536FramesDrawsBothWaysUp() throws IOException {
        assertThat(visits.seenBy("deep", Pages.of(new Pages().deep())))
                .containsExactlyElementsOf("""
                colours: compiled
                status: 100.0% (1 ms) in Deep.level65536
                colours: compiled
                status: 100.0% (1 ms) in Deep.level1
                the canvas fits the window: true
                """.lines().toList());
    }

    @Test
    @Tag("long")
    void anEmptyOrDamagedProfileGetsAMessageInPlaceOfTheTools() throws IOException {
        assertSeen("empty", "message: No samples were taken.\nsearch: hidden");
        assertSeen("damaged", """
                message: Cannot draw this profile: it refers to a row 91 that it does not have.
                search: hidden
                """);
    }

    private void assertSeen(String visit, String lines) throws IOException {
        assertThat(visits.seenBy(visit)).containsExactlyElementsOf(lines.lines().toList());
    }
}
