package dev.sonde.report;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.report.Tab.Button;
import java.io.IOException;

/** Uses a page with the browser's own input and navigation, and reads it by the functions of {@code driver.js}. */
record PageUser(Tab tab) {
    record Point(int x, int y) {}

    void open(String page) throws IOException {
        tab.open(Visits.saveWithDriver(page));
    }

    Point box(double across, int row) {
        return point("at(" + across + ", " + row + ")");
    }

    Point control(String selector, String text) {
        return point("centre(named(" + Remote.quoted(selector) + ", " + Remote.quoted(text) + "))");
    }

    void click(Point point) {
        tab.click(point.x(), point.y(), Button.LEFT);
    }

    void chooseFromMenu(Point point, String item) {
        tab.click(point.x(), point.y(), Button.RIGHT);
        click(control("#menu button", item));
    }

    void press(String... keys) {
        for (String key : keys) {
            tab.awaitFrame();
            tab.press(key);
        }
    }

    void type(String text) {
        text.chars().forEach(c -> press(Character.toString(c)));
    }

    void back() {
        tab.evaluate("travel(() => history.back())");
    }

    void forward() {
        tab.evaluate("travel(() => history.forward())");
    }

    String read(String id) {
        assertThat(tab.evaluate("errors")).as("errors of the page").isEmpty();
        return tab.evaluateAtOnce("byId('%s').checkVisibility() ? words('%s') : 'hidden'".formatted(id, id));
    }

    String searchText() {
        return tab.evaluate("byId('search').value");
    }

    /** What is on the clipboard, as pasting it into the search field shows. */
    String paste() {
        press("/", "Control+v");
        String pasted = searchText();
        press("Escape");
        return pasted;
    }

    /** From a first look to a shared link. It runs in every browser. */
    void takeTheMainPath() throws IOException {
        open(Pages.of(new Pages().shop()));
        assertThat(tab.evaluate("colour(at(0.7, 2))")).isEqualTo("own");
        click(box(0.5, 3));
        press("/");
        type("price");
        press("Enter", "ArrowDown", "f", "ArrowDown");
        chooseFromMenu(box(0.5, 4), "Hide");
        press("o");
        String view = """
                71.4% (50 ms) in acme.Cart.total
                Matched 57.1% (40 ms), 40.0% of the zoom
                Selected 70.0% (70 ms, 70 samples)
                Hidden: List.forEach
                price""";
        assertThat(view()).isEqualTo(view);
        String link = tab.evaluate("location.href");
        assertThat(link).contains("#search=price&filters=thread:main&hide=java.util.List.forEach&fold=on&zoom=");

        tab.reload();
        assertThat(view()).isEqualTo(view);
        back();
        back();
        assertThat(read("chips")).isEqualTo("hidden");
        back();
        assertThat(read("selected")).isEqualTo("hidden");
        back();
        assertThat(searchText()).isEmpty();
        assertThat(read("status")).isEqualTo("60.0% (60 ms) in acme.Cart.total");
        back();
        assertThat(tab.evaluate("[location.hash, byId('back').disabled, byId('forward').disabled]"))
                .isEqualTo(",true,false");
        forward();
        assertThat(read("status")).isEqualTo("60.0% (60 ms) in acme.Cart.total");

        tab.open("about:blank");
        tab.open(link);
        assertThat(view()).isEqualTo(view);
        chooseFromMenu(box(0.5, 2), "Copy name");
        assertThat(paste()).isEqualTo("acme.Cart.total");
        press("4");
        assertThat(read("callers")).isEqualTo("Total Total time Caller 71.4% 50 ms acme. Shop.main");
        assertThat(read("lane-names")).isEqualTo("main worker");
    }

    private String view() {
        return String.join("\n", read("status"), read("matched"), read("selected"), read("chips"), searchText());
    }

    private Point point(String expression) {
        String[] parts = tab.evaluate("Object.values(" + expression + ").map(Math.round)")
                .split(",", -1);
        return new Point(Integer.parseInt(parts[0]), Integer.parseInt(parts[1]));
    }
}
