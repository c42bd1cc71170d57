package dev.sonde.attach;

import dev.sonde.io.Windows;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A process as it looks from outside at one moment. Looking does not touch it. */
public final class Target {
    private static final Pattern RELEASE = Pattern.compile("(?m)^JAVA_VERSION=\"([^\"]*)");
    private static final Pattern FEATURE = Pattern.compile("^(?:1\\.)?(\\d{1,4})");
    private static final Pattern SOURCE_LAUNCHER = Pattern.compile("^jdk\\.compiler/\\S+\\.launcher\\.\\w+ ");
    /** A system thread's name has 15 bytes. From JDK 26, a longer one loses its middle and not its end. */
    private static final Set<String> SIGNAL_DISPATCHER = Set.of("Signal Dispatch", "Signal ..atcher");

    private static final String LIBRARY = "/libjvm.so";

    /** A system may know the start of a process only to the second. */
    private static final Duration CLOCK_SLACK = Duration.ofSeconds(2);

    private final long pid;
    private final @Nullable ProcFolder proc;
    private final Map<String, String> counters;

    Target(long pid) {
        this(pid, ProcFolder.isAvailable() ? new ProcFolder(pid) : null);
    }

    Target(long pid, @Nullable ProcFolder proc) {
        this.pid = pid;
        this.proc = proc;
        this.counters = proc == null
                ? publishedCounters(pid)
                : proc.perfData().map(PerfData::read).orElse(Map.of());
    }

    /** A killed JVM leaves its file behind, and another process may have its pid by now. */
    private static Map<String, String> publishedCounters(long pid) {
        Map<String, String> counters = inTemporaryFolder(PerfData.FOLDER + System.getProperty("user.name") + '/' + pid)
                .map(PerfData::read)
                .orElse(Map.of());
        // Only a JVM is asked for its start: on macOS, asking about some other processes throws.
        String ready = counters.getOrDefault("sun.rt.vmInitDoneTime", "");
        boolean current = ready.matches("\\d{1,18}")
                && ProcessHandle.of(pid)
                        .flatMap(process -> process.info().startInstant())
                        .filter(start -> start.minus(CLOCK_SLACK).isBefore(Instant.ofEpochMilli(Long.parseLong(ready))))
                        .isPresent();
        return current ? counters : Map.of();
    }

    /** HotSpot uses the system's temporary folder, which is {@code java.io.tmpdir} only until a flag changes that. */
    private static Optional<Path> inTemporaryFolder(String name) {
        return Stream.of(System.getProperty("java.io.tmpdir"), System.getenv(Windows.isRunning() ? "TMP" : "TMPDIR"))
                .filter(Objects::nonNull)
                .map(folder -> new File(folder, name))
                .filter(File::exists)
                .map(File::toPath)
                .findFirst();
    }

    public long pid() {
        return pid;
    }

    @Nullable
    ProcFolder proc() {
        return proc;
    }

    boolean isJvm() {
        return !counters.isEmpty() || (proc != null && proc.mapped(LIBRARY).isPresent());
    }

    /** The feature release, such as 25. */
    public OptionalInt version() {
        String version = counters.getOrDefault("java.property.java.version", "");
        if (version.isEmpty() && proc != null) {
            String library = proc.mapped(LIBRARY).orElse("");
            int lib = library.lastIndexOf("/lib/");
            // After an upgrade, the file describes the JDK that replaced the running one.
            if (lib >= 0 && library.endsWith(LIBRARY)) {
                Matcher release = RELEASE.matcher(proc.content(library.substring(0, lib) + "/release"));
                version = release.find() ? release.group(1) : "";
            }
        }
        return feature(version);
    }

    static OptionalInt feature(String version) {
        Matcher feature = FEATURE.matcher(version);
        return feature.find() ? OptionalInt.of(Integer.parseInt(feature.group(1))) : OptionalInt.empty();
    }

    /** The program's class, jar, module or source file, and its arguments. */
    public String command() {
        String command = counters.get("sun.rt.javaCommand");
        if (command == null) {
            return proc == null ? "" : String.join(" ", proc.commandLine().program());
        }
        return SOURCE_LAUNCHER.matcher(command).replaceFirst("");
    }

    /** The first word of {@link #command}, which for a jar may hold spaces. */
    String program() {
        String command = command();
        String jar = counters.getOrDefault("java.property.java.class.path", "");
        return jar.endsWith(".jar") && command.startsWith(jar) ? jar : command.split(" ", 2)[0];
    }

    /** Whether this is the program's whole name, its file's name with or without the ending, or its simple name. */
    boolean isNamed(String name) {
        String program = program().toLowerCase(Locale.ROOT);
        String last = program.replaceFirst("^.*[/\\\\]", "");
        String brief = last.matches(".*\\.(jar|war|java)")
                ? last.substring(0, last.lastIndexOf('.'))
                : last.replaceFirst("^.*[.$]", "");
        return !name.isEmpty() && List.of(program, last, brief).contains(name.toLowerCase(Locale.ROOT));
    }

    boolean refusesAttach() {
        String capabilities = counters.get("sun.rt.jvmCapabilities");
        return capabilities == null ? lastSign("DisableAttachMechanism").equals("+") : capabilities.startsWith("0");
    }

    boolean refusesAgents() {
        return lastSign("EnableDynamicAgentLoading").equals("-");
    }

    private String lastSign(String flag) {
        // The counter is cut after 1,024 bytes.
        String flags = proc == null ? counters.getOrDefault("java.rt.vmArgs", "") : String.join(" ", proc.flags());
        return Pattern.compile("([+-])" + flag + "\\b")
                .matcher(flags)
                .results()
                .map(result -> result.group(1))
                .reduce("", (_, later) -> later);
    }

    /** Whether it listens already, or will take SIGQUIT as the request to. Any other process dies of that signal. */
    boolean isReady() {
        if (proc == null) {
            // Windows starts the listener without a signal.
            return isJvm()
                    && (Windows.isRunning()
                            || !leavesSignalsAlone()
                            || inTemporaryFolder(".java_pid" + pid).isPresent());
        }
        var threads = proc.threadNames();
        return (threads.contains("Attach Listener") && Files.exists(proc.socket()))
                || (threads.stream().anyMatch(SIGNAL_DISPATCHER::contains) && proc.catchesSigquit());
    }

    private boolean leavesSignalsAlone() {
        return lastSign("ReduceSignalUsage").equals("+")
                || List.of(counters.getOrDefault("java.rt.vmArgs", "").split(" ", -1))
                        .contains("-Xrs");
    }

    /** Why Sonde cannot attach, in a few words; empty if it can. */
    public String hindrance() {
        AttachRefusal obstacle = AttachRefusal.of(this);
        return obstacle == null ? "" : obstacle.brief();
    }

    /** Such as {@code 4242 (app.jar)}. */
    @Override
    public String toString() {
        String program = program().replaceFirst("^.*[/\\\\]", "");
        return program.isEmpty() ? Long.toString(pid) : pid + " (" + program + ')';
    }
}
