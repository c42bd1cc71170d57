package dev.sonde.cli;

import dev.sonde.io.Windows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;

/** Finds this jar, under a name that {@code -javaagent:} takes. */
final class AgentJar {
    private AgentJar() {}

    static Path locate() {
        Path jar = own();
        if (!jar.toString().contains("=")) {
            return jar;
        }
        // The JVM ends an agent's path at the first '=', and has no way to escape one.
        try {
            Path folder = Files.createTempDirectory("sonde");
            Path link = folder.resolve("sonde.jar");
            folder.toFile().deleteOnExit();
            link.toFile().deleteOnExit();
            // On Windows, a link takes a privilege.
            return Windows.isRunning() ? Files.copy(jar, link) : Files.createSymbolicLink(link, jar);
        } catch (IOException e) {
            throw new UncheckedIOException("Move " + jar + " to a path without '=', which the JVM cannot take.", e);
        }
    }

    /** For another JVM to load. */
    static Path own() {
        Path jar = origin();
        if (!jar.getFileSystem().equals(FileSystems.getDefault())) {
            throw new IllegalStateException("This Sonde is linked into a runtime image, so it has no jar to give"
                    + " another JVM. Use: java -jar sonde.jar ...");
        }
        return jar;
    }

    static Path origin() {
        try {
            return Path.of(AgentJar.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException("Sonde cannot find its own jar: " + e.getMessage(), e);
        }
    }
}
