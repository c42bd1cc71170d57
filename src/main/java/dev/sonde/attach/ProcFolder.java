package dev.sonde.attach;

import dev.sonde.io.Windows;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What Linux tells of a process. What cannot be read is empty. */
final class ProcFolder {
    private static final Path PROC = Path.of("/proc");
    private static final int LARGEST_FILE = 64 << 20;
    private static final long SIGQUIT_BIT = 1 << 2;
    private static final Pattern FILE_OF_FLAGS =
            Pattern.compile("(?:@|-XX:VMOptionsFile=|-XX:Flags=|-Xoptionsfile=)(.+)");

    private final Path folder;
    private final List<String> status;
    private final List<String> mapped;

    ProcFolder(long pid) {
        folder = PROC.resolve(Long.toString(pid));
        status = text(folder.resolve("status")).lines().toList();
        mapped = text(folder.resolve("maps"))
                .lines()
                .filter(line -> line.contains("/"))
                .map(line -> line.substring(line.indexOf('/')))
                .distinct()
                .toList();
    }

    static boolean isAvailable() {
        return !Windows.isRunning() && Files.exists(PROC.resolve("self/status"));
    }

    /** The words of a line in {@code status}, and at least one. */
    private List<String> field(String name) {
        return status.stream()
                .filter(line -> line.startsWith(name + ':'))
                .map(line -> List.of(line.substring(name.length() + 1).strip().split("\\s+")))
                .findFirst()
                .orElse(List.of(""));
    }

    String name() {
        return String.join(" ", field("Name"));
    }

    boolean hasEnded() {
        return Set.of("", "Z", "X").contains(field("State").getFirst());
    }

    boolean isStopped() {
        return field("State").getFirst().equalsIgnoreCase("T");
    }

    /** Differs from the pid where that is a thread's id. */
    String processId() {
        return field("Tgid").getFirst();
    }

    /** The pid that it has in its own container. */
    String innerId() {
        String inner = field("NSpid").getLast();
        return inner.isEmpty() ? processId() : inner;
    }

    /** The id by which it owns files. */
    String user() {
        return field("Uid").getLast();
    }

    String group() {
        return field("Gid").getLast();
    }

    boolean catchesSigquit() {
        String mask = field("SigCgt").getFirst();
        return !mask.isEmpty() && (Character.digit(mask.charAt(mask.length() - 1), 16) & SIGQUIT_BIT) != 0;
    }

    /** A process with capabilities is closed even to its own user. A kernel's thread just has nothing to show. */
    boolean isClosed() {
        return mapped.isEmpty() && !text(folder.resolve("cmdline")).isEmpty();
    }

    /** The first mapped file with this in its path. */
    Optional<String> mapped(String part) {
        return mapped.stream().filter(path -> path.contains(part)).findFirst();
    }

    boolean isOpenJ9() {
        return mapped("/libj9vm").isPresent();
    }

    /** Whether it is in this process's namespace of a kind such as {@code net}, as far as can be told. */
    boolean shares(String namespace) {
        try {
            return Files.readSymbolicLink(folder.resolve("ns/" + namespace))
                    .equals(Files.readSymbolicLink(PROC.resolve("self/ns/" + namespace)));
        } catch (IOException _) {
            return true;
        }
    }

    Optional<Path> perfData() {
        return mapped.stream()
                .filter(path -> path.contains('/' + PerfData.FOLDER) && path.endsWith('/' + innerId()))
                .findFirst()
                .flatMap(this::file);
    }

    /** The first 15 bytes of each. */
    Set<String> threadNames() {
        try (Stream<Path> threads = Files.list(folder.resolve("task"))) {
            return threads.map(thread -> text(thread.resolve("comm")).strip()).collect(Collectors.toSet());
        } catch (IOException | UncheckedIOException _) {
            return Set.of();
        }
    }

    LauncherOptions commandLine() {
        return LauncherOptions.parse(
                Stream.of(text(folder.resolve("cmdline")).split("\0")).skip(1).toList());
    }

    /** The JVM's flags from the environment, the command line and the files that those name. Later ones win. */
    List<String> flags() {
        List<String> environment = List.of(text(folder.resolve("environ")).split("\0"));
        List<String> flags = new ArrayList<>(variable(environment, "JAVA_TOOL_OPTIONS"));
        if (isOpenJ9()) {
            flags.addAll(variable(environment, "IBM_JAVA_OPTIONS"));
            flags.addAll(variable(environment, "OPENJ9_JAVA_OPTIONS"));
        }
        flags.addAll(variable(environment, "JDK_JAVA_OPTIONS"));
        flags.addAll(commandLine().flags());
        flags.addAll(variable(environment, "_JAVA_OPTIONS"));
        return flags.stream().flatMap(this::expanded).toList();
    }

    /** A system property that a flag sets. */
    Optional<String> property(String name) {
        String start = "-D" + name + '=';
        return flags().reversed().stream()
                .filter(flag -> flag.startsWith(start))
                .map(flag -> flag.substring(start.length()))
                .findFirst();
    }

    private static List<String> variable(List<String> environment, String name) {
        return environment.stream()
                .filter(entry -> entry.startsWith(name + '='))
                .flatMap(entry -> Stream.of(entry.substring(name.length() + 1).split("\\s+")))
                .toList();
    }

    private Stream<String> expanded(String flag) {
        Matcher named = FILE_OF_FLAGS.matcher(flag);
        return named.matches()
                ? Stream.of(content(named.group(1)).replaceAll("#.*|[\"']", "").split("\\s+"))
                : Stream.of(flag);
    }

    /** The text of a file, by the name that the process has for it. */
    String content(String name) {
        return file(name).map(ProcFolder::text).orElse("");
    }

    Optional<Path> file(String name) {
        try {
            return Optional.of(folder.resolve((name.startsWith("/") ? "root" : "cwd/") + name));
        } catch (InvalidPathException _) {
            return Optional.empty();
        }
    }

    /** Its {@code /tmp}, which may not be this process's. */
    Path tmp() {
        return folder.resolve("root/tmp");
    }

    /** Where HotSpot listens, once it does. */
    Path socket() {
        return tmp().resolve(".java_pid" + innerId());
    }

    /** The file by which the JDK's attach tells it what the signal is for. */
    Path trigger() {
        return folder.resolve("cwd/.attach_pid" + innerId());
    }

    /** A file that its user may open for writing, and so lock, and that nobody needs to clean up. */
    Path lockable() {
        return folder.resolve("comm");
    }

    private static String text(Path file) {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try (InputStream in = Files.newInputStream(file)) {
            return new String(in.readNBytes(LARGEST_FILE), StandardCharsets.UTF_8);
        } catch (IOException _) {
            return "";
        }
    }
}
