package dev.sonde.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Opens a page in a headless browser. */
public final class Chromium {
    private static final List<String> NAMES = List.of("chromium", "chromium-browser", "google-chrome");

    private Chromium() {}

    /** The page's document once its scripts have run. Without a browser it skips the test, or in CI fails it. */
    public static String render(Path page, Path scratch) throws IOException, InterruptedException {
        Optional<Path> browser = find();
        String absent = "The flame graph is not tested: none of " + NAMES + " is on the PATH.";
        assumeTrue(browser.isPresent() || "true".equals(System.getenv("CI")), absent);
        List<String> command = new ArrayList<>(List.of(
                browser.orElseThrow(() -> new AssertionError(absent)).toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--window-size=1200,800",
                "--user-data-dir=" + Files.createDirectory(scratch.resolve("browser")),
                "--dump-dom"));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.add(page.toUri().toString());
        Path document = scratch.resolve("document");
        Path log = scratch.resolve("log");
        Process process = new ProcessBuilder(command)
                .redirectOutput(document.toFile())
                .redirectError(log.toFile())
                .start();
        try {
            boolean succeeded = process.waitFor(2, TimeUnit.MINUTES) && process.exitValue() == 0;
            assertThat(succeeded)
                    .as("the browser ends well: %s", Files.readString(log))
                    .isTrue();
            return Files.readString(document);
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }

    private static Optional<Path> find() {
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
                .flatMap(folder -> NAMES.stream().map(name -> Path.of(folder, name)))
                .filter(Files::isExecutable)
                .findFirst();
    }
}
