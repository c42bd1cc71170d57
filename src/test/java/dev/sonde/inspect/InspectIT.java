package dev.sonde.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Sonde;
import dev.sonde.core.LibraryCopy;
import dev.sonde.testing.Forked;
import dev.sonde.testing.FurtherJvms;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Obstacle;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.locks.LockSupport;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class InspectIT {
    private static final LibraryCopy LIBRARY = OS.LINUX.isCurrentOs() ? LibraryCopy.make() : null;
    private static final String LOCALS = LIBRARY == null ? "" : "-agentpath:" + LIBRARY.path();
    private static final String DEBUGGER =
            "-agentlib:jdwp=transport=dt_socket,server=y,suspend=n,quiet=y,address=127.0.0.1:0";
    private static final String TWO_CARRIERS = "-Djdk.virtualThreadScheduler.parallelism=2";

    @AfterAll
    static void deleteTheLibrary() {
        if (LIBRARY != null) {
            LIBRARY.delete();
        }
    }

    @TestFactory
    Stream<DynamicTest> withLocals() {
        return Suite.of(WithLocals.class, LOCALS, "-Xcheck:jni", TWO_CARRIERS);
    }

    @TestFactory
    @Tag(Obstacle.API)
    Stream<DynamicTest> afterALateStart() {
        return Suite.of(LateStart.class, "-Xcheck:jni");
    }

    @Forked
    void afterALateStartOnlyAMountedVirtualThreadCostsJvmtiAndTrustSaysSo() throws InterruptedException {
        Thread parked = Thread.startVirtualThread(LockSupport::park);
        while (parked.getState() != Thread.State.WAITING) {
            Thread.sleep(5);
        }
        CountDownLatch running = new CountDownLatch(1);
        Thread mounted = Thread.startVirtualThread(() -> {
            running.countDown();
            while (true) {
                Work.churn();
            }
        });
        running.await();

        for (Thread thread : List.of(Thread.currentThread(), parked)) {
            assertThat(Sonde.inspect(thread).frames()).isNotEmpty();
        }
        assertThat(Sonde.profile(Work::churn).trust().details()).contains("without JVMTI");
        assertThat(Sonde.inspect(mounted).toString()).contains("InspectIT.lambda$", "run --locals");
        assertThat(Sonde.profile(Work::churn).trust().details()).contains("JVMTI was taken for Sonde.inspect");
    }

    @TestFactory
    Stream<DynamicTest> underADebuggerThatComesFirst() {
        return Suite.of(UnderDebugger.class, DEBUGGER, LOCALS);
    }

    @TestFactory
    Stream<DynamicTest> inARace() {
        return Suite.of(Race.class, LOCALS);
    }

    @TestFactory
    @Tag("long")
    Stream<DynamicTest> onOpenJ9() {
        return FurtherJvms.openJ9().stream()
                .flatMap(home -> Stream.of(
                        Suite.on(home, OnOpenJ9.class, LOCALS + "=locals,alloc", TWO_CARRIERS),
                        Suite.on(home, LateStart.class, LOCALS + "=alloc"),
                        Suite.on(home, Race.class, LOCALS, dev.sonde.vm.LocalsSupport.OPENJ9_FLAG)))
                .flatMap(tests -> tests);
    }

    @Test
    void anUnknownOptionOfTheNativeAgentIsRefusedWithTheKnownOnes() {
        Jvm.Result result = Jvm.bare(LOCALS + "=cpu", "--version").run();

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.err()).contains("=locals,alloc, not =cpu");
    }

    @Test
    void runGivesAProgramWithoutDebugInformationItsArgumentsAndLeavesNoFile(@TempDir Path folder) throws IOException {
        Path source = Files.writeString(folder.resolve("Plain.java"), """
                public class Plain {
                    void look(long[][] grid, double scale, String title, int count) {
                        int unseen = count;
                        reuse(unseen);
                    }
                    static void reuse(int number) {
                        Object other = null;
                        System.out.println(dev.sonde.Sonde.inspect(Thread.currentThread()));
                    }
                    public static void main(String[] words) {
                        new Plain().look(new long[20][], 0.5, "t", 3);
                    }
                }
                """);
        ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(System.out, System.err, "--release", "22", "-cp", Jvm.jar().toString(), source.toString());
        reuseTheArgumentsSlot(folder.resolve("Plain.class"));
        Path temporary = Files.createDirectory(folder.resolve("tmp"));

        Jvm.Result result = Jvm.sonde("run", "--locals", "--")
                .with(Jvm.bare("-cp", folder.toString(), "Plain").commandLine().toArray(String[]::new))
                .flags("-Djava.io.tmpdir=" + temporary)
                .run()
                .succeeded();

        assertThat(result.out().replaceAll("[@#]\\p{XDigit}+", "")).isEqualTo("""
                "main"  RUNNABLE
                  at Plain.reuse:8
                      arg0 = <unavailable>
                  at Plain.look:4
                      this = Plain
                      arg0 = long[20][]
                      arg1 = 0.5
                      arg2 = "t"
                      arg3 = 3
                  at Plain.main:11
                      arg0 = []
                Only arguments are shown for Plain. Compile with `javac -g` for their names and for local variables.
                """);
        assertThat(temporary).isEmptyDirectory();
    }

    /** As an optimiser might: {@code aconst_null, astore_1, getstatic} comes to store in slot 0. */
    private static void reuseTheArgumentsSlot(Path classFile) throws IOException {
        HexFormat hex = HexFormat.ofDelimiter(" ");
        String code = hex.formatHex(Files.readAllBytes(classFile));
        Files.write(classFile, hex.parseHex(code.replace("01 4c b2", "01 4b b2")));
    }

    @Test
    void aDebuggerThatComesSecondStillStarts() {
        assertThat(Jvm.bare(LOCALS, DEBUGGER, "--version").run().succeeded().err())
                .isEmpty();
    }
}
