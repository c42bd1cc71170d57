package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The jar as a module, and as the agent of programs that are modules or jars. */
@Tag(Obstacle.ANY_SYSTEM)
@Tag("long")
class ModularProgramIT {
    private static final String NO_WORK = "";
    private static final String CALLS_SONDE = """
            System.out.println(dev.sonde.Sonde.class.getModule());
            System.out.println(dev.sonde.Sonde.profile(() -> spin()).share("Main.spin") > 0.5);
            """;
    private static final String CALLS_NATIVE_CODE = "java.lang.foreign.MemorySegment.NULL.reinterpret(1);";

    @TempDir
    Path folder;

    @Test
    void aModuleCanProfileItself() throws IOException {
        Jvm.Result result = program("requires dev.sonde;", CALLS_SONDE)
                .flags("--enable-native-access=dev.sonde")
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo("module dev.sonde\ntrue\n");
        assertThat(result.err()).isEmpty();
    }

    @Test
    void theJarCanBeAgentAndModuleAtOnce() throws IOException {
        Jvm.Result result = profileQuietly(program("requires dev.sonde;", CALLS_SONDE));

        assertThat(result.out()).isEqualTo("module dev.sonde\ntrue\n");
    }

    @Test
    void aModuleThatDoesNotRequireSondeIsProfiledWithoutAWarning() throws IOException {
        profileQuietly(program("", NO_WORK));
    }

    @Test
    void theProgramsOwnNativeAccessFlagStillCounts() throws IOException {
        profileQuietly(program("", CALLS_NATIVE_CODE).flags("--enable-native-access=app"));
    }

    @Test
    void aModuleThatCallsNativeCodeWithoutAFlagIsNotDenied() throws IOException {
        assertThat(profile(program("", CALLS_NATIVE_CODE)).err()).doesNotContain("IllegalCallerException");
    }

    @Test
    void anExecutableJarIsProfiledWithoutAWarning() throws IOException {
        program("", NO_WORK);
        String jar = folder.resolve("app.jar").toString();
        tool("jar", "-cfe", jar, "app.Main", "-C", folder.resolve("classes").toString(), "app");

        profileQuietly(Jvm.bare("-jar", jar));
    }

    @Test
    void theCommandRunsFromTheModulePath() {
        Jvm.Result result = Jvm.bare("-p", Jvm.jar().toString(), "-m", "dev.sonde", "--version")
                .run()
                .succeeded();

        assertThat(result.out()).matches("Sonde \\d\\S+\n");
    }

    private static Jvm.Result profileQuietly(Jvm program) {
        Jvm.Result result = profile(program);
        assertThat(result.err()).doesNotContain("WARNING");
        return result;
    }

    private static Jvm.Result profile(Jvm program) {
        Jvm.Result result = Jvm.sonde("run", "-f", "out.collapsed", "--")
                .with(program.commandLine().toArray(String[]::new))
                .run()
                .succeeded();
        assertThat(result.file("out.collapsed")).contains("app.Main.main;app.Main.spin");
        return result;
    }

    private Jvm program(String requires, String statements) throws IOException {
        Path descriptor = Files.writeString(folder.resolve("module-info.java"), "module app { " + requires + " }");
        Path main = Files.writeString(folder.resolve("Main.java"), """
                package app;

                public class Main {
                    static void spin() {
                        for (long end = System.nanoTime() + 300_000_000; System.nanoTime() < end; ) {}
                    }

                    public static void main(String[] arguments) {
                        spin();
                        %s
                    }
                }
                """.formatted(statements));
        String classes = folder.resolve("classes").toString();
        String sonde = Jvm.jar().toString();
        tool("javac", "--release=22", "-p", sonde, "-d", classes, descriptor.toString(), main.toString());
        return Jvm.bare("-p", sonde + File.pathSeparator + classes, "-m", "app/app.Main");
    }

    private static void tool(String name, String... arguments) {
        assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
                .isZero();
    }
}
