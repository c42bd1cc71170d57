package dev.sonde.report;

import static dev.sonde.report.Pages.MARKUP;
import static dev.sonde.report.Remote.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Holders;
import dev.sonde.model.ProfileData;
import dev.sonde.model.SpanFilters;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** The page's spans and holders, on the profiles of {@link SpanProfiles}, in one start of Chromium. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpanPageTest {
    private final SpanProfiles profiles = new SpanProfiles();

    @AutoClose
    private final Chromium tab;

    private final PageUser user;

    SpanPageTest() throws IOException {
        tab = new Chromium();
        user = new PageUser(tab);
    }

    @BeforeEach
    void widenTheWindow() {
        tab.resize(1200, 800);
    }

    @Test
    void theHistogramMarksItsQuantilesAndOneClickSelectsTheSlowestPercent() throws IOException {
        open(profiles.requests());
        assertThat(user.read("span-name")).isEqualTo("GET /cart (201) query (1) job (1)");
        assertThat(user.read("durations")).isEqualTo("200 spans, and 1 still open. Drag to pick durations");
        assertThat(tab.evaluate("byId('histogram').ariaDescription")).isEqualTo("median 10.1 ms, p99 200 ms");
        assertThat(user.read("slowest"))
                .isEqualTo("400 ms at 100 ms trace_id=4bf9 200 ms at 600 ms 100 ms at 900 ms"
                        + " 50 ms at 1.95 s still open 10 ms at 1 s");
        assertThat(user.read("filters")).startsWith("Thread all").doesNotContain("sonde.rows");
        assertThat(user.read("selected")).isEqualTo("hidden");

        user.click(user.control("#spans button", "Slowest 1%"));
        assertThat(user.read("durations")).isEqualTo("200 ms or more: 2 of 200 spans");
        assertThat(user.read("selected")).isEqualTo("Selected 80.0% (800 ms, 6 samples)");
        assertThat(user.read("slowest")).isEqualTo("400 ms at 100 ms trace_id=4bf9 200 ms at 600 ms");
        assertThat(address()).isEqualTo("#span=GET+/cart&durations=0.2-");
        user.press("3");
        assertThat(user.read("rows")).contains("App.render").doesNotContain("App.idle");

        user.click(user.control("#spans button", "All"));
        assertThat(user.read("selected")).isEqualTo("Selected 90.0% (900 ms, 9 samples)");
        user.press("0");
        assertThat(user.read("selected")).isEqualTo("hidden");
    }

    @Test
    void draggingOrKeysPickDurationsWhichCombineWithTheFilters() throws IOException {
        open(profiles.requests());
        tab.evaluate("drag(0.3, 0, 'histogram')");
        assertThat(user.read("durations")).matches("Under 2\\d(\\.\\d)? ms: 197 of 200 spans");
        assertThat(user.read("selected")).isEqualTo("Selected 5.0% (50 ms, 2 samples)");

        user.press("s", "Escape");
        assertThat(user.read("selected")).isEqualTo("hidden");
        user.press("ArrowLeft");
        assertThat(user.read("selected")).isEqualTo("Selected 60.0% (600 ms, 5 samples)");
        tab.evaluate("choose('Thread', 'http-1')");
        assertThat(user.read("selected")).isEqualTo("Selected 40.0% (400 ms, 3 samples)");
        user.press("0", "s", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft");
        assertThat(user.read("slowest")).isEqualTo("200 ms at 600 ms");
    }

    @Test
    void theLanesFadeOutsideThePickedSpans() throws IOException {
        open(profiles.requests());
        String lane = "[...byId('lane-names').children].indexOf(named('#lane-names button', 'http-2'))";
        String colours = "[805, 1505].map((millis) => colour(atTime('lanes', millis, 16 * " + lane
                + " + 8), byId('lanes'), ['runnable']))";
        assertThat(tab.evaluate(colours)).isEqualTo("runnable,runnable");

        user.press("S");
        assertThat(tab.evaluate(colours)).isEqualTo("runnable,faded");
    }

    @Test
    void oneSpanShowsItsThreadsAndNestedSpansAndStaysInTheAddress() throws IOException {
        open(profiles.requests());
        user.click(user.control("#slowest button", "4bf9"));
        assertThat(address()).isEqualTo("#spanId=" + Long.MAX_VALUE);
        tab.reload();
        assertThat(user.read("selected")).isEqualTo("Selected 60.0% (600 ms, 5 samples)");
        assertThat(user.read("span-facts")).isEqualTo("GET /cart 400 ms at 100 ms trace_id=4bf9");
        assertThat(user.read("span-states")).isEqualTo("runnable blocked waiting");
        assertThat(tab.evaluate("tracks()")).isEqualTo("""
                http-1: App.parse 0-25, App.handle 25-100
                virtual thread #31: App.query 25-50
                virtual thread #32: Socket.read 50-75
                Nested spans: query 200 ms 25-75""");
        assertThat(tab.evaluate("pointAt(named('#span-lanes div > *', 'App.handle'))"))
                .isEqualTo("App.handle Thread http-1 State waiting When 100 ms to 400 ms Sampled 300 ms");

        user.click(user.control("#span-lanes button", "query"));
        assertThat(user.read("span-facts")).isEqualTo("query 200 ms at 200 ms table=items");
        assertThat(tab.evaluate("tracks()"))
                .isEqualTo("virtual thread #31: App.query 0-50\nvirtual thread #32: Socket.read 50-100");
        user.back();
        assertThat(user.read("span-facts")).startsWith("GET /cart 400 ms");
    }

    @Test
    void keysGoThroughTheListAndEscapeLeavesTheSpanBeforeTheRange() throws IOException {
        open(profiles.requests());
        user.click(user.control("#spans button", "All"));
        user.click(user.control("#slowest button", "200 ms"));
        user.press("ArrowDown", "Enter");
        assertThat(user.read("span-facts")).isEqualTo("GET /cart 100 ms at 900 ms");
        assertThat(user.read("span-lanes")).isEqualTo("No sample fell in this span.");
        assertThat(user.read("message")).isEqualTo("No samples in this selection.");

        user.press("Escape");
        assertThat(user.read("one-span")).isEqualTo("hidden");
        assertThat(address()).isEqualTo("#span=GET+/cart&durations=0-");
    }

    @Test
    void aNameWhoseSpansAreAllOpenHasNoSlowestPercent() throws IOException {
        open(profiles.requests());
        tab.evaluate("choose('Spans', 'job')");
        user.press("S");

        assertThat(address()).isEqualTo("#span=job");
        assertThat(user.read("slowest")).isEqualTo("3 s 1 s before the start still open");
        assertThat(tab.evaluate("pointAt(byId('histogram'))")).contains("Spans 0");
    }

    @Test
    void aBrokenAddressOpensThePlainView() throws IOException {
        open(profiles.requests());
        for (String part : List.of(
                "span=none", "spanId=0", "spanId=99", "durations=2-1", "durations=-", "durations=1e9-", "holders=on")) {
            tab.evaluate("follow(" + quoted("view=methods&" + part) + ")");
            assertThat(user.read("notice"))
                    .startsWith("This is the plain view")
                    .contains(part.substring(part.indexOf('=') + 1));
            assertThat(List.of(user.read("selected"), user.read("methods"))).containsOnly("hidden");
        }
    }

    @Test
    void namesAndLabelsOfSpansStayText() throws IOException {
        open(profiles.markup());
        user.press("S");
        user.click(user.control("#slowest button", "100 ms"));
        tab.reload();

        assertThat(user.read("span-facts")).isEqualTo(MARKUP + " 100 ms at 0 s " + MARKUP + "=a=b +%ü");
        assertThat(tab.evaluate("pointAt(document.querySelector('#span-lanes button'))"))
                .isEqualTo(MARKUP + " Duration 50 ms Start 50 ms " + MARKUP + " a=b +%ü");
        assertThat(tab.evaluate("byId('markup') === null")).isEqualTo("true");
    }

    @Test
    void aDiffOrAProfileWithoutSpansHasNoneOfThis() throws IOException {
        for (String page : List.of(Pages.of(profiles.requests(), profiles.requests()), Pages.of(new Pages().shop()))) {
            user.open(page);
            user.press("s", "S", "w");
            assertThat(address()).isEmpty();
            assertThat(List.of(user.read("spans"), user.read("whose"))).containsOnly("hidden");
            assertThat(user.read("filters")).startsWith("Thread").doesNotContain("sonde.rows");
            tab.evaluate("follow('durations=0-')");
            assertThat(user.read("notice")).startsWith("This is the plain view");
        }
    }

    @Test
    void damagedSpansGiveAWarningAndLeaveTheGraph() throws IOException {
        String page = Pages.of(profiles.requests());
        for (String damage : List.of("\"single %zz", "\"single more ", "\"other ")) {
            user.open(page.replace("\n\"single ", '\n' + damage));
            assertThat(user.read("warnings")).contains("its spans and the holders of its locks cannot be read");
            assertThat(user.read("spans")).isEqualTo("hidden");
            assertThat(tab.evaluate("colour(at(0.1, 1))")).isEqualTo("own");
        }
    }

    @Test
    void among200000SpansTheSlowestPercentIsThatOfTheCommandLine() throws IOException {
        ProfileData data = profiles.many(200_000);
        open(data);
        user.press("S");
        int slowest = SpanFilters.slowest(data, 0.01).events().size();
        assertThat(user.read("selected")).endsWith(String.format(Locale.ROOT, " %,d samples)", slowest));
        assertThat(user.read("durations")).isEqualTo("198 ms or more: about 2,000 of 200,000 spans");
        assertThat(tab.evaluate("byId('slowest').children.length")).isEqualTo("100");

        user.click(user.control("#slowest button", "t199999"));
        assertThat(tab.evaluate("tracks()")).isEqualTo("http-7: App.handle 100-100");
    }

    @Test
    void theHoldersStacksAreThoseOfTheCommandLine() throws IOException {
        open(Holders.of(profiles.locks()));
        assertThat(user.read("whose")).isEqualTo("hidden");
        user.press("3");
        String holders = user.read("rows");

        open(profiles.locks());
        assertThat(user.read("spans")).isEqualTo("hidden");
        user.click(user.box(0.3, 1));
        user.click(user.control("#whose button", "Holders"));
        assertThat(address()).isEqualTo("#holders=on");
        assertThat(tab.evaluate("column(0.5), seen")).isEqualTo("column: App.reload > java.Socket.read > App$Cache");
        user.press("3");
        assertThat(user.read("rows")).isEqualTo(holders).contains("[owner unknown]");

        user.press("w");
        tab.evaluate("choose('Holder', 'flusher')");
        assertThat(user.read("selected")).isEqualTo("Selected 20.0% (20 ms, 1 sample)");
        assertThat(user.read("rows")).contains("App.log").doesNotContain("App.flush", "App.get");
    }

    @Test
    void inANarrowWindowTheSpansFitItsWidth() throws IOException {
        tab.resize(360, 800);
        open(profiles.requests());
        tab.evaluate("follow('durations=0.2-&spanId=" + Long.MAX_VALUE + "')");

        assertThat(user.read("span-lanes")).contains("App.handle");
        assertThat(tab.evaluate("byId('spans').scrollWidth - byId('spans').clientWidth"))
                .isEqualTo("0");
    }

    private void open(ProfileData data) throws IOException {
        user.open(Pages.of(data));
    }

    private String address() {
        return tab.evaluate("location.hash");
    }
}
