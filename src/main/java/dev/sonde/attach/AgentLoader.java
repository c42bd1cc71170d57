package dev.sonde.attach;

import com.sun.tools.attach.AgentInitializationException;
import com.sun.tools.attach.AgentLoadException;
import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** The one user of the JDK's attach, which not every Java has. It may block for as long as the target does. */
final class AgentLoader {
    private AgentLoader() {}

    static void load(Target target, MeetingPlace place) throws IOException {
        try {
            VirtualMachine jvm = attach(target);
            try {
                if (target.version().isEmpty()) {
                    String version = jvm.getSystemProperties().getProperty("java.version", "");
                    Obstacle old = Obstacle.ofVersion(target, Target.feature(version));
                    if (old != null) {
                        throw new IllegalStateException(old.sentence());
                    }
                }
                jvm.loadAgent(place.agent(), place.folder());
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException e) {
            throw new IOException(e.getMessage(), e);
        } catch (AgentLoadException | AgentInitializationException e) {
            throw new IOException(
                    "it did not load the agent, for which it needs the module java.instrument (" + e.getMessage() + ')',
                    e);
        }
    }

    /** Commands take turns: a JVM that gets a second SIGQUIT after it began to listen prints its threads. */
    private static VirtualMachine attach(Target target) throws IOException, AttachNotSupportedException {
        try (FileChannel _ = awaitTurn(target)) {
            ProcFolder proc = Targets.fit(target.pid()).proc();
            File trigger = proc == null || Files.exists(proc.trigger())
                    ? null
                    : proc.trigger().toFile();
            try {
                return VirtualMachine.attach(Long.toString(target.pid()));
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
