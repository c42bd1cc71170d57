package dev.sonde.report;

import static dev.sonde.report.Remote.quoted;

import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Drives Chromium by the DevTools protocol. */
public final class Chromium implements Tab {
    private static final Map<String, Integer> KEY_CODES = Map.of("Enter", 13, "Escape", 27, "ArrowDown", 40);
    private static final int CONTROL = 2;

    private final Remote remote;
    private final String session;

    public Chromium() throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Remote.find("chromium", "chromium-browser", "google-chrome"),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--no-startup-window",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + Scratch.folder(),
                "--remote-debugging-port=0"));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        remote = new Remote(command, "");
        try {
            String target = Remote.text(
                    remote.call("\"method\":\"Target.createTarget\",\"params\":{\"url\":\"about:blank\"}"), "targetId");
            session = Remote.text(
                    remote.call("\"method\":\"Target.attachToTarget\",\"params\":{\"flatten\":true,\"targetId\":%s}"
                            .formatted(quoted(target))),
                    "sessionId");
            // The blank page's own load must not pass for that of the first page.
            evaluateAtOnce(
                    "document.readyState === 'complete' || new Promise((done) => addEventListener('load', done))");
            call("Page.enable", "");
            call("Emulation.setFocusEmulationEnabled", "\"enabled\":true");
            resize(1200, 800);
        } catch (RuntimeException | AssertionError e) {
            remote.close();
            throw e;
        }
    }

    @Override
    public void open(String address) {
        remote.callAndAwait(command("Page.navigate", "\"url\":" + quoted(address)), "Page.loadEventFired");
    }

    @Override
    public void reload() {
        remote.callAndAwait(command("Page.reload", ""), "Page.loadEventFired");
    }

    @Override
    public String evaluateAtOnce(String expression) {
        return Remote.decoded(
                call("Runtime.evaluate", "\"awaitPromise\":true,\"expression\":" + Remote.encoding(expression)));
    }

    @Override
    public void click(int x, int y, Button button) {
        mouse("mouseMoved", x, y, "none", 0);
        pressAndRelease(x, y, button, 1);
    }

    void doubleClick(int x, int y) {
        click(x, y, Button.LEFT);
        pressAndRelease(x, y, Button.LEFT, 2);
    }

    @Override
    public void press(String key) {
        String name = key.replace("Control+", "");
        boolean isChord = !name.equals(key);
        boolean isLetter = Character.isLetterOrDigit(name.charAt(0));
        int code = KEY_CODES.getOrDefault(name, isLetter ? Character.toUpperCase(name.codePointAt(0)) : 0);
        String text = name.equals("Enter") ? "\r" : isChord || name.length() > 1 ? "" : name;
        for (String type : List.of("keyDown", "keyUp")) {
            call("Input.dispatchKeyEvent", """
                    "type":"%s","key":%s,"text":%s,"windowsVirtualKeyCode":%s,"modifiers":%s\
                    """.formatted(
                            type, quoted(name), quoted(text), code, isChord ? CONTROL : 0));
        }
    }

    void resize(int width, int height) {
        call(
                "Emulation.setDeviceMetricsOverride",
                "\"width\":%s,\"height\":%s,\"deviceScaleFactor\":1,\"mobile\":false".formatted(width, height));
    }

    private void pressAndRelease(int x, int y, Button button, int count) {
        mouse("mousePressed", x, y, button.name().toLowerCase(Locale.ROOT), count);
        mouse("mouseReleased", x, y, button.name().toLowerCase(Locale.ROOT), count);
    }

    private void mouse(String type, int x, int y, String button, int count) {
        call(
                "Input.dispatchMouseEvent",
                "\"type\":\"%s\",\"x\":%s,\"y\":%s,\"button\":\"%s\",\"clickCount\":%s"
                        .formatted(type, x, y, button, count));
    }

    private String call(String method, String parameters) {
        return remote.call(command(method, parameters));
    }

    private String command(String method, String parameters) {
        return "\"sessionId\":\"%s\",\"method\":\"%s\",\"params\":{%s}".formatted(session, method, parameters);
    }

    @Override
    public void close() {
        remote.close();
    }
}
