package dev.sonde.attach;

import dev.sonde.vm.Vm;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Has a target load the agent, by the protocol that it speaks. It may block for as long as the target does. */
final class AgentLoader {
    /** Shorter than the {@link Connection}'s, so that there is time to clean up. */
    private static final Duration TIMEOUT = Duration.ofSeconds(12);

    private AgentLoader() {}

    static void load(Target target, AttachDirectory place) throws IOException {
        try (AttachProtocol line = attach(target)) {
            if (target.version().isEmpty()) {
                String version = line.systemProperties().getProperty("java.version", "");
                AttachRefusal old = AttachRefusal.ofVersion(target, Target.feature(version));
                if (old != null) {
                    throw new IllegalStateException(old.sentence());
                }
            }
            line.loadAgent(place.agent(), place.folder().toUri().toASCIIString());
        }
    }

    static boolean hasJdkAttach() {
        return ModuleLayer.boot().findModule("jdk.attach").isPresent();
    }

    static void checkTimeout(long start) throws IOException {
        if (System.nanoTime() - start > TIMEOUT.toNanos()) {
            throw new IOException("it did not answer within " + TIMEOUT.toSeconds() + " s");
        }
    }

    /** Commands take turns: a HotSpot that gets a second SIGQUIT after it began to listen prints its threads. */
    private static AttachProtocol attach(Target target) throws IOException {
        try (FileChannel _ = awaitTurn(target)) {
            ProcFolder proc = Targets.fit(target.pid()).proc();
            if (proc != null && proc.isOpenJ9()) {
                return OpenJ9Protocol.open(proc);
            }
            if (proc != null && (!Vm.running().attachesToHotSpot() || !hasJdkAttach())) {
                return HotSpotProtocol.open(target.pid(), proc);
            }
            File trigger = proc == null || Files.exists(proc.trigger())
                    ? null
                    : proc.trigger().toFile();
            try {
                return JdkAttachApi.open(target.pid());
            } finally {
                // The JDK fails to delete it where the target has other mounts.
                if (trigger != null) {
                    var _ = trigger.delete();
                }
            }
        }
    }

    private static @Nullable FileChannel awaitTurn(Target target) {
        ProcFolder proc = target.proc();
        FileChannel file = null;
        try {
            if (proc != null) {
                file = FileChannel.open(proc.lockable(), StandardOpenOption.WRITE);
                file.lock();
            }
        } catch (IOException _) {
            // Where there are no turns, it is as safe as the JDK's own tools.
        }
        return file;
    }
}
