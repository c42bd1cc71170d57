package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sonde.Profile;
import dev.sonde.core.LibraryCopy;
import dev.sonde.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import workloads.Resident;
import workloads.ResidentWithSonde;

/** Targets that have Sonde already, or are started in unusual ways. */
@Tag("long")
class AttachHostsIT {
    private static Profile attach(Host host, String metric) {
        Jvm.Result result =
                Host.sonde("attach", "-e", metric, "-d", "0.5", host.pid()).run();
        Profile profile = Profile.read(result.succeeded().folder().resolve("sonde.html"));
        assertThat(profile.share("Resident.main")).isPositive();
        return profile;
    }

    @Test
    void aProgramWithSondeAsLibraryAndAgentLendsItsCopyAndSoItsLabels() throws IOException {
        try (Host host = new Host(Jvm.of(ResidentWithSonde.class).agent("file=out.txt"))) {
            assertThat(attach(host, "alloc:16k").byLabel("table")).containsKey("seven");

            Jvm.Result result = host.end();
            assertThat(result.err()).startsWith("sonde: wrote").hasLineCount(1);
            assertThat(result.file("out.txt")).contains("Inlined");
        }
    }

    @Test
    void aProgramWithSondeAsAModuleLendsItToo() throws IOException {
        Jvm program = Jvm.bare("-p", Jvm.jar().toString(), "--add-modules=dev.sonde")
                .with(
                        "--enable-native-access=dev.sonde",
                        "-cp",
                        Jvm.testClasses().toString())
                .with(ResidentWithSonde.class.getName());
        try (Host host = new Host(program)) {
            assertThat(attach(host, "wall").byLabel("table")).containsKey("seven");
            host.endsUndisturbed();
        }
    }

    @Test
    void aVersionThatCannotServeIsLeftAlone(@TempDir Path folder) throws IOException {
        Path other = Files.copy(Jvm.jar(), folder.resolve("other.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(other)) {
            Files.delete(jar.getPath("dev/sonde/attach/AttachSession.class"));
        }
        String classPath = other + File.pathSeparator + Jvm.testClasses();
        Jvm program = Jvm.bare("-cp", classPath, ResidentWithSonde.class.getName())
                .flags("--enable-native-access=ALL-UNNAMED");
        try (Host host = new Host(program)) {
            assertThat(attach(host, "cpu:1ms").trust().details()).contains("Labels are missing");
            host.endsUndisturbed();
        }
    }

    @Test
    void aTargetWithAnotherTmpAndNoCountersIsReachedAndLeftClean(@TempDir Path tmp) throws Exception {
        assumeTrue(
                new ProcessBuilder("bash", "-c", "unshare --mount true").start().waitFor() == 0);
        Path classes = Files.createDirectory(tmp.resolve("workloads"));
        for (String name : new String[] {"Resident.class", "Inlined.class"}) {
            Files.copy(Jvm.testClasses().resolve("workloads").resolve(name), classes.resolve(name));
        }
        String script = "mount --bind \"$0\" /tmp && cd /tmp && exec \"$@\"";
        assumeTrue(!Jvm.defaultJdk().startsWith("/tmp"));
        Jvm program = Jvm.bare("-XX:-UsePerfData", "-cp", "/tmp", Resident.class.getName())
                .under("unshare", "--mount", "bash", "-c", script, tmp.toString());
        try (Host host = new Host(program)) {
            attach(host, "wall");

            assertThat(tmp.toFile().list()).containsExactlyInAnyOrder("workloads", ".java_pid" + host.pid());
        }
    }

    @Test
    void inspectShowsVariablesWhereTheJvmGrantsThem() throws IOException {
        LibraryCopy library = LibraryCopy.make();
        try (Host host = new Host(Host.plain().flags("-Xrs", "-agentpath:" + library.path()))) {
            String out = Host.sonde("inspect", "-t", "main", host.pid())
                    .run()
                    .succeeded()
                    .out();

            assertThat(out).containsSubsequence("Resident.main", "args = []");
            host.endsUndisturbed();
        } finally {
            library.delete();
        }
    }

    @Test
    void aJavaWithoutTheAttachModuleStillAttaches() throws IOException {
        try (Host host = new Host(Host.plain())) {
            Jvm.Result result = Host.sonde("inspect", "-t", "main", host.pid())
                    .flags("--limit-modules=java.instrument,java.management")
                    .run();

            assertThat(result.succeeded().out()).contains("Resident.main");
            host.endsUndisturbed();
        }
    }

    @Test
    void theDoctorFindsThatEachMetricWorksAndHowToGetWhatDoesNot() {
        String report = Host.sonde("doctor").run().succeeded().out();

        for (String feature : new String[] {"cpu", "wall", "alloc", "live", "lock", "locals", "attach"}) {
            assertThat(report).containsPattern("(?m)^" + feature + " +yes ");
        }
        assertThat(report).containsPattern("(?m)^kernel symbols +(yes|no .*Fix)");
    }

    @Test
    void theDoctorNamesTheFlagWhereNativeAccessIsDenied() {
        Jvm.Result result = Jvm.bare("-XX:+IgnoreUnrecognizedVMOptions", "--illegal-native-access=deny")
                .with("--enable-native-access=java.logging")
                .with("-cp", Jvm.jar().toString(), Main.class.getName(), "doctor")
                .run();

        assertThat(result.out()).containsPattern("(?m)^native access +no .*--enable-native-access=ALL-UNNAMED");
    }
}
