package dev.sonde.cli;

import static dev.sonde.testing.Waiting.await;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.sonde.Profile;
import dev.sonde.testing.Fork;
import dev.sonde.testing.FurtherJvms;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.ThrowingConsumer;

/** Each OpenJ9 here listens in a folder of its own, so that attaching wakes no other on the machine. */
@Tag("long")
class OpenJ9CommandsIT {
    private static Stream<DynamicTest> onEach(ThrowingConsumer<Path> test) {
        return FurtherJvms.openJ9().stream().map(home -> dynamicTest(home.toString(), () -> test.accept(home)));
    }

    private static String ownFolder() {
        return attachIn(Scratch.folder());
    }

    private static String attachIn(Path folder) {
        return "-Dcom.ibm.tools.attach.directory=" + folder;
    }

    private static Jvm resident(Path home) {
        return Host.plain().jdk(home).flags(ownFolder());
    }

    private static void assertProfiles(Jvm command, Host host) {
        Jvm.Result result = command.with("attach", "-i", "1ms", "-d", "1s", host.pid())
                .run()
                .succeeded();

        assertThat(Profile.read(result.folder().resolve("sonde.html")).share("Resident.serve"))
                .isPositive();
    }

    @TestFactory
    Stream<DynamicTest> aCommandOnEitherVmProfilesOpenJ9AndLeavesItUndisturbed() {
        return onEach(home -> {
            try (Host host = new Host(resident(home))) {
                assertProfiles(Host.sonde(), host);
                assertProfiles(Jvm.sonde().jdk(home), host);
                assertThat(Host.sonde("attach").run().succeeded().out())
                        .containsPattern("(?m)^ *" + host.pid() + " +\\S+  workloads.Resident");
                host.endsUndisturbed();
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> aCommandOnOpenJ9ProfilesHotSpot() {
        return onEach(home -> {
            try (Host host = new Host(Host.plain().flags("-XX:+StartAttachListener"))) {
                assertProfiles(Jvm.sonde().jdk(home), host);
                host.endsUndisturbed();
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> commandsAtOnceReachJvmsThatShareAFolderUnderAnyId() {
        return onEach(home -> {
            String shared = ownFolder();
            try (Host first = new Host(Host.plain().jdk(home).flags(shared, "-Dcom.ibm.tools.attach.id=shop"));
                    Host second = new Host(Host.plain().jdk(home).flags(shared, "-Xrs"));
                    Fork one = Host.sonde("inspect", first.pid()).start();
                    Fork two = Host.sonde("inspect", second.pid()).start();
                    Fork three = Host.sonde("inspect", second.pid()).start()) {
                for (Fork command : new Fork[] {one, two, three}) {
                    assertThat(command.await().succeeded().out())
                            .containsSubsequence("Resident.main", "\"guest", " virtual WAITING", "Resident.rest")
                            .containsOnlyOnce("run --locals");
                }
                first.endsUndisturbed();
                second.endsUndisturbed();
            }
        });
    }

    /** After each request, a listener takes the lock on its own file. The next command may come before it has. */
    @TestFactory
    Stream<DynamicTest> aCommandReachesAJvmThatIsNotYetDoneWithTheLastOne() {
        return onEach(home -> {
            Path common = Scratch.folder();
            try (Host host = new Host(Host.plain().jdk(home).flags(attachIn(common)))) {
                Path own = common.resolve(host.pid());
                long pid = Long.parseLong(host.pid());
                await(() -> Files.exists(own.resolve("attachInfo")));
                try (FileChannel sync = locked(own.resolve("attachNotificationSync"))) {
                    Host.sonde("inspect", host.pid()).run().succeeded();
                    Path turnFile = common.resolve("_attachlock");
                    try (FileChannel turn = locked(turnFile);
                            Fork next = Host.sonde("inspect", host.pid()).start()) {
                        // A command refuses a stopped JVM, so this one is stopped once the command waits for its turn.
                        await(() -> hasOpen(next, turnFile));
                        Host.signal("STOP", pid);
                        release(sync, turn);
                        await(() -> Files.exists(own.resolve("replyInfo")));
                        Host.signal("CONT", pid);

                        assertThat(next.await().succeeded().out()).contains("Resident.main");
                    }
                }
                host.endsUndisturbed();
            }
        });
    }

    private static FileChannel locked(Path file) throws IOException {
        FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE);
        var _ = channel.lock();
        return channel;
    }

    private static void release(FileChannel... locks) throws IOException {
        for (FileChannel lock : locks) {
            lock.close();
        }
    }

    private static boolean hasOpen(Fork process, Path file) throws IOException {
        try (Stream<Path> descriptors =
                Files.list(Path.of("/proc/" + process.handle().pid() + "/fd"))) {
            for (Path descriptor : descriptors.toList()) {
                if (Files.isSameFile(descriptor, file)) {
                    return true;
                }
            }
        } catch (NoSuchFileException _) {
            // One was closed meanwhile.
        }
        return false;
    }

    @TestFactory
    Stream<DynamicTest> aJvmThatHasAttachSwitchedOffIsRefusedWithItsFlag() {
        return onEach(home -> {
            String flag = "-Dcom.ibm.tools.attach.enable=no";
            try (Host host = new Host(resident(home).under("env", "OPENJ9_JAVA_OPTIONS=" + flag))) {
                Jvm.Result result = Host.sonde("attach", host.pid()).run();

                assertThat(result.exitCode()).isEqualTo(1);
                assertThat(result.err()).contains(flag, "-javaagent").hasLineCount(1);
                host.endsUndisturbed();
            }
        });
    }

    @TestFactory
    Stream<DynamicTest> runAsksAtStartUpForWhatItsFlagsNeedAndNoMore() {
        return onEach(home -> {
            assertThat(flagsUnder(home, "-e", "cpu")).doesNotContain("-agentpath", "DebugNonSafepoints");
            assertThat(flagsUnder(home, "-e", "alloc")).contains(".so=alloc,");
            assertThat(flagsUnder(home, "-e", "live", "--locals")).contains(".so=locals,alloc,", "disableOSR");
        });
    }

    private static String flagsUnder(Path home, String... flags) {
        return Host.sonde("run")
                .with(flags)
                .with("--")
                .with(Guest.jvm("flags").jdk(home).commandLine().toArray(String[]::new))
                .run()
                .succeeded()
                .out();
    }

    @TestFactory
    Stream<DynamicTest> theDoctorTriesEachFeatureAndNamesTheFlagForAllocations() {
        return onEach(home -> {
            String report = Jvm.sonde("doctor")
                    .jdk(home)
                    .under("env", "OPENJ9_JAVA_OPTIONS=" + ownFolder())
                    .run()
                    .succeeded()
                    .out();

            for (String feature : new String[] {"cpu", "wall", "lock", "locals", "attach"}) {
                assertThat(report).containsPattern("(?m)^" + feature + " +yes ");
            }
            assertThat(report).containsPattern("(?m)^alloc +no .*-agentpath");
        });
    }
}
