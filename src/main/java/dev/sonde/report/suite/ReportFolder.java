package dev.sonde.report.suite;

import dev.sonde.io.FileErrors;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Where the test integrations leave their files. */
public final class ReportFolder {
    private static final int MAX_NAME = 120;

    /** Only ASCII, since a JVM in the POSIX locale can name no other file. Windows keeps some names for devices. */
    private static final Pattern UNSAFE =
            Pattern.compile("[^A-Za-z0-9_.]+|\\.{2,}|^(?i:con|prn|aux|nul|com\\d|lpt\\d)(?=\\.|$)");

    private static final Pattern EDGES = Pattern.compile("^[-.]+|[-.]+$");
    private static final long BEGAN = System.currentTimeMillis();

    /** The last number given to each name. The keys are in lower case, as some file systems ignore case. */
    private static final Map<String, Integer> CLAIMS = new HashMap<>();

    private ReportFolder() {}

    /** The folder that {@code -Dsonde.folder} names, or else one in the build's output. It may not exist yet. */
    public static Path path() {
        String chosen = System.getProperty("sonde.folder", "");
        return (chosen.isBlank() ? Path.of(isGradle() ? "build" : "target", "sonde") : Path.of(chosen))
                .toAbsolutePath();
    }

    private static boolean isGradle() {
        return System.getProperty("org.gradle.test.worker") != null
                || (!Files.exists(Path.of("pom.xml"))
                        && (Files.exists(Path.of("build.gradle")) || Files.exists(Path.of("build.gradle.kts"))));
    }

    /**
     * Makes an empty file in the folder, named after any text, that no other call is given. It takes the place of a
     * file that an earlier run left, so a name that JVMs of one run must not share should hold the test's class.
     *
     * @param extension such as {@code html}, with or without its dot
     * @throws java.io.UncheckedIOException if the file cannot be made
     */
    public static synchronized Path claim(String displayName, String extension) {
        String name = safeName(displayName);
        String ending = extension.startsWith(".") ? extension : "." + extension;
        Path folder = create(path());
        while (true) {
            int number = CLAIMS.merge((name + ending).toLowerCase(Locale.ROOT), 1, Integer::sum);
            Path file = folder.resolve(name + (number == 1 ? "" : "~" + number) + ending);
            try {
                if (Files.isRegularFile(file) && Files.getLastModifiedTime(file).toMillis() < BEGAN) {
                    Files.deleteIfExists(file);
                }
                return Files.createFile(file);
            } catch (FileAlreadyExistsException _) {
                // Another JVM of this run has it.
            } catch (IOException e) {
                throw FileErrors.cannot("write", file, e);
            }
        }
    }

    public static Path create(Path folder) {
        try {
            return Files.createDirectories(folder);
        } catch (FileAlreadyExistsException e) {
            throw FileErrors.cannot("create", folder, new IOException(e.getFile() + " is not a folder", e));
        } catch (IOException e) {
            throw FileErrors.cannot("create", folder, e);
        }
    }

    /** A long name has a hash for its middle, since tests of one class differ at the end. */
    public static String safeName(String text) {
        String name = EDGES.matcher(UNSAFE.matcher(text).replaceAll("-")).replaceAll("");
        if (name.length() > MAX_NAME) {
            String middle = '-' + HexFormat.of().toHexDigits(name.hashCode()) + '-';
            int half = (MAX_NAME - middle.length()) / 2;
            return name.substring(0, half) + middle + name.substring(name.length() - half);
        }
        return name.isEmpty() ? "test" : name;
    }
}
