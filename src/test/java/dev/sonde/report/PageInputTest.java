package dev.sonde.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.report.PageUser.Point;
import java.io.IOException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a script's own events cannot show: the focus, the clipboard, double clicks and navigation, in Chromium. */
@Tag("long")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PageInputTest {
    @AutoClose
    private final Chromium tab;

    private final PageUser user;

    PageInputTest() throws IOException {
        tab = new Chromium();
        user = new PageUser(tab);
    }

    @BeforeEach
    void openTheShop() throws IOException {
        tab.resize(1200, 800);
        user.open(Pages.of(new Pages().shop()));
    }

    @Test
    void aReloadBackAndAPastedLinkKeepTheView() throws IOException {
        user.takeTheMainPath();
    }

    @Test
    void backUndoesAClickInTheTableAndKeepsItsOrder() {
        user.press("3");
        user.click(user.control("th button", "Total"));
        String rows = user.read("rows");
        user.click(user.control(".name", "Itr.next"));
        assertThat(user.read("matched")).isEqualTo("Matched 50.0% (50 ms)");

        user.back();
        assertThat(user.searchText()).isEmpty();
        assertThat(user.read("rows")).isEqualTo(rows).startsWith("– – 80.0% 80 ms acme. Shop.main");
        tab.reload();
        assertThat(user.read("rows")).isEqualTo(rows);
    }

    @Test
    void aDoubleClickInATableDoesWhatOneClickDoes() {
        user.press("3");
        doubleClick(user.control(".name", "Cart.price"));
        assertThat(tab.evaluate("location.hash")).isEqualTo("#search=%22acme.Cart.price%22");

        user.press("4");
        doubleClick(user.control("#callers .name", "Shop.main"));
        assertThat(user.read("subject-name")).isEqualTo("acme.Shop.main");
    }

    @Test
    void aDoubleClickZoomsOnceThoughAnotherBoxComesUnderTheMouse() throws IOException {
        user.open(Pages.of(new Pages().tall()));
        doubleClick(user.box(0.5, 25));

        assertThat(tab.evaluate("byId('viewport').scrollTop")).isNotEqualTo("0");
        assertThat(user.read("status")).isEqualTo("100.0% (1 ms) in Deep.level25");
    }

    @Test
    void aNameIsCopiedByItsMenuOrByAKeyInEveryView() {
        user.chooseFromMenu(user.box(0.1, 1), "Copy name");
        assertThat(user.read("status")).isEqualTo("Copied gc_work");
        assertThat(user.paste()).isEqualTo("gc_work");

        user.press("ArrowDown", "Control+c");
        assertThat(user.paste()).isEqualTo("java.lang.Thread.run");

        user.press("3", "ArrowDown", "m", "Enter");
        assertThat(user.paste()).isEqualTo("acme.Cart.price");

        user.press("ArrowDown", "ArrowDown", "4", "c");
        assertThat(user.paste()).isEqualTo("java.util.Itr.next");
    }

    @Test
    void theKeysWorkWhileAFilterHasTheFocus() {
        user.press("f", "ArrowDown", "2");

        assertThat(tab.evaluate("location.hash")).isEqualTo("#view=reversed&filters=thread:main");
        assertThat(tab.evaluate("document.activeElement.tagName")).isEqualTo("SELECT");
        user.press("0", "/");
        assertThat(user.read("selected")).isEqualTo("hidden");
        assertThat(focus()).isEqualTo("search");
    }

    @Test
    void enterLeavesTheFocusWhereItIs() {
        user.press("/");
        user.type("price");
        user.press("Enter", "Enter");
        assertThat(user.read("tour")).isEqualTo("2 of 4");
        assertThat(focus()).isEqualTo("search");

        user.press("ArrowDown", "t", "Enter");
        assertThat(focus()).isEqualTo("timeline");

        user.press("3");
        user.click(user.control("th button", "Total"));
        user.press("Enter");
        assertThat(tab.evaluate("words(document.activeElement) + location.hash"))
                .isEqualTo("Total#view=methods&search=price&sort=-total");
    }

    @Test
    void aClickBesideTheMenuOrEscapeOnlyClosesIt() {
        user.click(user.box(0.5, 3));
        String address = tab.evaluate("location.href");
        user.press("m");
        assertThat(user.read("menu")).startsWith("acme.Cart.total Copy name");
        user.click(user.box(0.9, 1));
        assertThat(user.read("menu")).isEqualTo("hidden");
        user.press("m", "Escape");

        assertThat(user.read("menu")).isEqualTo("hidden");
        assertThat(tab.evaluate("location.href")).isEqualTo(address);
    }

    @Test
    void aLinkWithAHostileFragmentOpensThePlainView() {
        String address = tab.evaluate("location.href");
        tab.open("about:blank");
        tab.open(address + "#view=methods&%3Cimg%20src=x%20onerror=errors.push(1)%3E");

        assertThat(user.read("notice"))
                .isEqualTo("This is the plain view, since in the address \"<img src\" makes no sense here.");
        assertThat(tab.evaluate("[document.images.length, colour(at(0.7, 2))]")).isEqualTo("0,own");
    }

    @ParameterizedTest
    @ValueSource(ints = {360, 600, 770, 1010})
    void inANarrowWindowNoFigureIsCutOff(int width) throws IOException {
        tab.resize(width, 800);
        user.press("3");
        assertThat(tab.evaluate("cutOff()")).isEqualTo("33 cells, cut off: []");

        user.open(new Pages().diffOfThreads());
        user.press("3");
        assertThat(tab.evaluate("cutOff()")).isEqualTo("25 cells, cut off: []");
        user.press("4");
        assertThat(tab.evaluate("cutOff()")).isEqualTo("21 cells, cut off: []");
    }

    private void doubleClick(Point point) {
        tab.doubleClick(point.x(), point.y());
    }

    private String focus() {
        return tab.evaluate("document.activeElement.id");
    }
}
