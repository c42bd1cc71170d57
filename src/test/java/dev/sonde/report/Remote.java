package dev.sonde.report;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.testing.Scratch;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A browser's process, and the socket on the loopback address by which it takes commands in JSON. */
final class Remote implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listening on (ws://\\S+)");
    private static final int TIMEOUT_SECONDS = 120;

    private final BlockingQueue<String> answers = new LinkedBlockingQueue<>();
    private final BlockingQueue<String> events = new LinkedBlockingQueue<>();
    private final HttpClient client =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final Process process;
    private final WebSocket socket;
    private int lastId;

    /** The path follows the address that the browser prints. */
    Remote(List<String> command, String path) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().put("HOME", Scratch.folder().toString());
        process = builder.start();
        try {
            CompletableFuture<String> address = new CompletableFuture<>();
            Thread.ofPlatform().daemon().start(() -> readOutput(address));
            socket = address.thenCompose(
                            found -> client.newWebSocketBuilder().buildAsync(URI.create(found + path), new Inbox()))
                    .orTimeout(TIMEOUT_SECONDS, TimeUnit.SECONDS)
                    .join();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** The first of some programs that is on the PATH. Without one it skips the test, or in CI fails it. */
    static String find(String... names) {
        Optional<Path> found = Stream.of(
                        System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .flatMap(folder -> Stream.of(names).map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
        String absent = "The flame graph is not tested: none of " + List.of(names) + " is on the PATH.";
        assumeTrue(found.isPresent() || "true".equals(System.getenv("CI")), absent);
        return found.orElseThrow(() -> new AssertionError(absent)).toString();
    }

    static String quoted(String text) {
        return text.chars()
                .mapToObj(c ->
                        c < ' ' || c > '~' || c == '"' || c == '\\' ? "\\u%04x".formatted(c) : Character.toString(c))
                .collect(Collectors.joining("", "\"", "\""));
    }

    /** The first text of that name in an answer. It must have no escapes. */
    static String text(String answer, String name) {
        Matcher found = Pattern.compile('"' + name + "\":\"([^\"]*)\"").matcher(answer);
        if (!found.find()) {
            throw new AssertionError("The browser's answer has no " + name + ": " + answer);
        }
        return found.group(1);
    }

    /** A script that awaits an expression, and gives it as text that JSON need not escape. */
    static String encoding(String expression) {
        return quoted("(async () => encodeURIComponent(await (" + expression + ")))()");
    }

    static String decoded(String answer) {
        if (answer.contains("\"exceptionDetails\"")) {
            throw new AssertionError("The script failed: " + answer);
        }
        return URLDecoder.decode(text(answer, "value"), StandardCharsets.UTF_8);
    }

    /** Sends a command, given as the members of its object, and waits for the answer. */
    String call(String members) {
        socket.sendText("{\"id\":" + ++lastId + "," + members + "}", true).join();
        String answer = take(answers, _ -> true, members);
        if (answer.contains("\"error\":")) {
            throw new AssertionError("The browser refused " + members + ": " + answer);
        }
        return answer;
    }

    /** Sends a command, and waits for an event that follows it. */
    void callAndAwait(String members, String event) {
        events.clear();
        call(members);
        take(events, message -> message.contains(quoted(event)), event);
    }

    private static String take(BlockingQueue<String> queue, Predicate<String> isWanted, String what) {
        try {
            while (true) {
                String message = queue.poll(TIMEOUT_SECONDS, TimeUnit.SECONDS);
                if (message == null) {
                    throw new AssertionError("The browser is silent on " + what);
                }
                if (isWanted.test(message)) {
                    return message;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Reads to the end, since a full pipe would stop the browser. */
    private void readOutput(CompletableFuture<String> address) {
        StringBuilder log = new StringBuilder();
        try (BufferedReader output = process.inputReader()) {
            output.lines().forEach(line -> {
                log.append(line).append('\n');
                LISTENING.matcher(line).results().forEach(found -> address.complete(found.group(1)));
            });
        } catch (IOException | UncheckedIOException e) {
            log.append(e);
        }
        address.completeExceptionally(new AssertionError("The browser ended: " + log));
    }

    @Override
    public void close() {
        client.shutdownNow();
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    private final class Inbox implements WebSocket.Listener {
        private final StringBuilder message = new StringBuilder();

        @Override
        public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean isLast) {
            message.append(part);
            if (isLast) {
                String whole = message.toString();
                boolean isEvent = whole.startsWith("{\"method\":") || whole.startsWith("{\"type\":\"event\"");
                (isEvent ? events : answers).add(whole);
                message.setLength(0);
            }
            from.request(1);
            return CompletableFuture.completedFuture(null);
        }
    }
}
