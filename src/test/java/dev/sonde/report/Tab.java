package dev.sonde.report;

/** A tab of a headless browser. Its input is the browser's own, as if from a mouse and a keyboard. */
interface Tab extends AutoCloseable {
    enum Button {
        LEFT,
        RIGHT
    }

    /** Loads an address, which must differ from the present one in more than its fragment. */
    void open(String address);

    void reload();

    /** The value of an expression of JavaScript, once it is there, as text. */
    String evaluateAtOnce(String expression);

    /**
     * Waits until the page is drawn. A canvas whose box has changed is drawn again only in the next frame, so a script
     * that looks sooner sees what no reader does. The timer fires after that frame's resize observers.
     */
    default void awaitFrame() {
        evaluateAtOnce("new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)))");
    }

    /** As {@link #evaluateAtOnce}, on the page as a reader sees it. */
    default String evaluate(String expression) {
        awaitFrame();
        return evaluateAtOnce(expression);
    }

    void click(int x, int y, Button button);

    /** Takes a character, {@code Enter}, {@code Escape} or {@code ArrowDown}, with or without {@code Control+}. */
    void press(String key);

    @Override
    void close();
}
