package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workloads.Tenant;

/** Containers and accounts that allow little. Mounts are changed only in a namespace that the forked JVM has alone. */
@Tag("long")
class HostilePlacesIT {
    private static final String WALKER = "Sonde's own walker";

    @TempDir
    Path folder;

    /** Another user may be unable to read the build's folder. */
    @BeforeEach
    void copyTheProgram() throws IOException {
        Path type = Path.of("workloads", "Tenant.class");
        Files.createDirectory(folder.resolve("workloads"));
        Files.copy(Jvm.testClasses().resolve(type), folder.resolve(type));
        Files.copy(Jvm.jar(), folder.resolve("sonde.jar"));
        Files.createDirectory(folder.resolve("temporary"));
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.toList()) {
                Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwxrwxrwx"));
            }
        }
    }

    private Jvm tenant(String... settings) {
        return Jvm.bare("-cp", "sonde.jar:.", Tenant.class.getName())
                .with(settings)
                .flags("--enable-native-access=ALL-UNNAMED", "-XX:-UsePerfData", "-Duser.home=/nowhere")
                .in(folder);
    }

    /** The wrapper, if this machine lets a JVM start under it. */
    private String[] allowed(String... wrapper) {
        // Through env, a missing program is an exit code too.
        Jvm.Result trial =
                Jvm.bare("-version").under("env").under(wrapper).in(folder).run();
        assumeTrue(trial.exitCode() == 0, "Not run: this machine refuses " + List.of(wrapper) + ": " + trial.err());
        return wrapper;
    }

    private String[] withMounts(String options, String... places) {
        List<String> steps = new ArrayList<>();
        for (String place : places) {
            steps.add("mount --rbind %s %1$s && mount -o remount,bind,%s %1$s".formatted(place, options));
        }
        steps.add("exec \"$@\"");
        return allowed("unshare", "--map-root-user", "--mount", "sh", "-c", String.join(" && ", steps), "sh");
    }

    @Test
    void aRelativeTemporaryFolderServesAndIsLeftEmpty() {
        String out = tenant("cpu")
                .flags("-Djava.io.tmpdir=temporary")
                .run()
                .succeeded()
                .out();

        assertThat(out).contains("cpu is right", WALKER).containsPattern("loaded from .*/temporary/sonde-");
        assertThat(folder.resolve("temporary")).isEmptyDirectory();
    }

    @Test
    void aFolderThatHasSondesNameAlreadyIsNeitherUsedNorTouched() throws IOException {
        long build;
        try (ZipFile jar = new ZipFile(Jvm.jar().toFile())) {
            build = jar.getEntry("dev/sonde/core/libsonde-linux-x64.so").getCrc();
        }
        String taken = "temporary/sonde-$$-" + Long.toHexString(build) + "-0";
        String script = "mkdir %s && echo other >%1$s/libsonde.so && ln -s %1$s taken && exec \"$@\"".formatted(taken);
        Jvm jvm = tenant("cpu").flags("-Djava.io.tmpdir=temporary").under("sh", "-c", script, "sh");

        assertThat(jvm.run().succeeded().out()).contains("cpu is right", WALKER, "-1/libsonde.so");
        assertThat(folder.resolve("taken/libsonde.so")).hasContent("other");
    }

    @Test
    void aNoexecTemporaryFolderIsPassedOverAndLeftEmpty() {
        Path temporary = folder.resolve("temporary");
        Jvm jvm = tenant("cpu").flags("-Djava.io.tmpdir=" + temporary).under(withMounts("noexec", "temporary"));

        assertThat(jvm.run().succeeded().out()).contains("cpu is right", WALKER).doesNotContain("/temporary/");
        assertThat(temporary).isEmptyDirectory();
    }

    @Test
    void whereEveryFolderIsReadOnlyOrNoexecTheCoreIsLoadedFromMemory() {
        Jvm jvm = tenant("cpu", "alloc:16k")
                .flags("-Djava.io.tmpdir=temporary")
                .under(withMounts("ro", "temporary"))
                .under(withMounts("noexec", "/tmp", "/dev/shm"));

        assertThat(jvm.run().succeeded().out())
                .contains("cpu is right", "alloc:16k is right", WALKER, "loaded from /memfd:sonde-")
                .doesNotContain("portable");
    }

    @Test
    void aUserWithoutRightsOrAHomeAndWithFewDescriptorsGetsExactProfiles() throws IOException {
        Jvm jvm = tenant("cpu", "cpu:1ms", "wall", "alloc:16k")
                .flags("-XX:-MaxFDLimit", "-Djava.io.tmpdir=/usr")
                .under("sh", "-c", "ulimit -n 24 && exec \"$@\"", "sh");
        if (System.getProperty("user.name").equals("root")) {
            jvm.under(allowed("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"));
        }

        String out = jvm.run().succeeded().out();

        assertThat(out)
                .contains("cpu is right", "cpu:1ms is right", "wall is right", "alloc:16k is right", WALKER)
                .doesNotContain("portable");
        Path paranoia = Path.of("/proc/sys/kernel/perf_event_paranoid");
        if (Files.exists(paranoia)
                && Integer.parseInt(Files.readAllLines(paranoia).getFirst()) >= 2) {
            assertThat(out).contains("POSIX timers");
        }
    }
}
