package dev.sonde.report;

import static dev.sonde.report.Remote.quoted;

import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Drives Firefox by WebDriver BiDi. */
final class Firefox implements Tab {
    /** WebDriver's characters for the keys that have none. */
    private static final Map<String, Character> KEYS = Map.of(
            "Control", (char) 0xE009, "Enter", (char) 0xE006, "Escape", (char) 0xE00C, "ArrowDown", (char) 0xE015);

    /** They keep the browser itself off the network. */
    private static final String PREFERENCES = """
            user_pref("network.dns.disabled", true);
            user_pref("network.proxy.type", 0);
            user_pref("network.trr.mode", 5);
            user_pref("network.captive-portal-service.enabled", false);
            user_pref("network.connectivity-service.enabled", false);
            """;

    private final Remote remote;
    private final String context;

    Firefox() throws IOException {
        String program = Remote.find("firefox-esr", "firefox");
        Path profile = Scratch.folder();
        Files.writeString(profile.resolve("user.js"), PREFERENCES);
        remote = new Remote(
                List.of(
                        program,
                        "--headless",
                        "--no-remote",
                        "--profile",
                        profile.toString(),
                        "--remote-debugging-port=0"),
                "/session");
        try {
            remote.call("\"method\":\"session.new\",\"params\":{\"capabilities\":{}}");
            context = Remote.text(
                    remote.call("\"method\":\"browsingContext.create\",\"params\":{\"type\":\"tab\"}"), "context");
            call("browsingContext.setViewport", "\"viewport\":{\"width\":1200,\"height\":800}");
        } catch (RuntimeException | AssertionError e) {
            remote.close();
            throw e;
        }
    }

    @Override
    public void open(String address) {
        call("browsingContext.navigate", "\"wait\":\"complete\",\"url\":" + quoted(address));
    }

    @Override
    public void reload() {
        call("browsingContext.reload", "\"wait\":\"complete\"");
    }

    @Override
    public String evaluateAtOnce(String expression) {
        return Remote.decoded(remote.call("""
                "method":"script.evaluate","params":{"target":{"context":"%s"},"awaitPromise":true,"expression":%s}\
                """.formatted(context, Remote.encoding(expression))));
    }

    @Override
    public void click(int x, int y, Button button) {
        int number = button == Button.LEFT ? 0 : 2;
        perform("pointer", """
                {"type":"pointerMove","x":%s,"y":%s},{"type":"pointerDown","button":%s},{"type":"pointerUp","button":%s}\
                """.formatted(x, y, number, number));
    }

    @Override
    public void press(String key) {
        List<String> chord = Stream.of(key.split("\\+", -1))
                .map(name -> quoted(KEYS.getOrDefault(name, name.charAt(0)).toString()))
                .toList();
        perform("key", strokes("keyDown", chord) + "," + strokes("keyUp", chord.reversed()));
    }

    private static String strokes(String type, List<String> keys) {
        return keys.stream()
                .map(key -> "{\"type\":\"%s\",\"value\":%s}".formatted(type, key))
                .collect(Collectors.joining(","));
    }

    private void perform(String device, String actions) {
        call(
                "input.performActions",
                "\"actions\":[{\"type\":\"%s\",\"id\":\"%s\",\"actions\":[%s]}]".formatted(device, device, actions));
    }

    private void call(String method, String parameters) {
        remote.call("\"method\":\"%s\",\"params\":{\"context\":\"%s\",%s}".formatted(method, context, parameters));
    }

    @Override
    public void close() {
        remote.close();
    }
}
