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
    String evaluate(String expression);

    void click(int x, int y, Button button);

    /** Takes a character, {@code Enter}, {@code Escape} or {@code ArrowDown}, with or without {@code Control+}. */
    void press(String key);

    @Override
    void close();
}
