package dev.sonde.attach;

import java.time.Duration;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * Why a process must not be attached to. The JDK's attach sends SIGQUIT, which ends any process but a ready JVM, and
 * makes a JVM that refuses print its threads.
 *
 * @param gracePeriod how long it may last in a JVM that was only just started
 */
record AttachRefusal(String brief, String sentence, Duration gracePeriod) {
    static final int OLDEST_JAVA = 22;

    private static final Duration LAUNCH = Duration.ofMillis(500);
    private static final Duration START_UP = Duration.ofSeconds(5);
    private static final String LIST = " Run attach alone to list the JVMs.";
    private static final String RESTART = " Restart it without that flag, or with -javaagent:sonde.jar.";

    private AttachRefusal(String brief, String sentence) {
        this(brief, sentence, Duration.ZERO);
    }

    static @Nullable AttachRefusal of(Target target) {
        long pid = target.pid();
        ProcFolder proc = target.proc();
        if (proc == null ? ProcessHandle.of(pid).isEmpty() : proc.hasEnded()) {
            return new AttachRefusal("ended", "There is no process " + pid + '.' + LIST);
        }
        if (pid == ProcessHandle.current().pid()) {
            return new AttachRefusal("this command", "Process " + pid + " is this command itself." + LIST);
        }
        AttachRefusal obstacle = proc == null ? null : ofProcess(pid, proc);
        if (obstacle != null) {
            return obstacle;
        }
        if (!target.isJvm()) {
            String fault = proc == null
                    ? " is not a JVM of yours, or runs with -XX:-UsePerfData."
                    : " (" + proc.name() + ") is not a JVM.";
            return new AttachRefusal("not Java", "Process " + pid + fault + LIST, LAUNCH);
        }
        return ofJvm(target);
    }

    private static @Nullable AttachRefusal ofProcess(long pid, ProcFolder proc) {
        String process = "Process " + pid;
        if (!proc.processId().equals(Long.toString(pid))) {
            return new AttachRefusal(
                    "a thread", pid + " is a thread of process " + proc.processId() + ". Give that pid.");
        }
        ProcFolder own = new ProcFolder(ProcessHandle.current().pid());
        String fix = ". Run Sonde as it does, as in: sudo -u '#" + proc.user() + "' -g '#" + proc.group()
                + "' java -jar sonde.jar ...";
        if (!proc.user().equals(own.user())) {
            return new AttachRefusal("another user's", process + " belongs to another user" + fix);
        }
        // HotSpot lets root in from any group.
        if (!proc.group().equals(own.group()) && !own.user().equals("0")) {
            return new AttachRefusal("another group's", process + " runs in another group" + fix);
        }
        if (proc.isClosed()) {
            return new AttachRefusal(
                    "closed",
                    process + " hides its /proc folder, as one with capabilities does. If it is a JVM, start it with"
                            + " -javaagent:sonde.jar.",
                    LAUNCH);
        }
        return null;
    }

    private static @Nullable AttachRefusal ofJvm(Target target) {
        String jvm = "JVM " + target;
        ProcFolder proc = target.proc();
        AttachRefusal old = ofVersion(target, target.version());
        if (old != null) {
            return old;
        }
        if (proc != null && proc.isStopped()) {
            return new AttachRefusal("stopped", jvm + " is stopped. Let it go on first: kill -CONT " + target.pid());
        }
        boolean openJ9 = proc != null && proc.isOpenJ9();
        if (!openJ9 && target.refusesAttach()) {
            return new AttachRefusal("attach is disabled", jvm + " runs with -XX:+DisableAttachMechanism." + RESTART);
        }
        if (target.refusesAgents()) {
            return new AttachRefusal(
                    "agents are disabled", jvm + " runs with -XX:-EnableDynamicAgentLoading." + RESTART);
        }
        if (proc != null && openJ9) {
            return ofOpenJ9(target, proc);
        }
        if (!target.isReady()) {
            return new AttachRefusal(
                    "not ready",
                    jvm
                            + " does not listen: it is starting or ending, or has -Xrs and lost its socket in the temporary folder.",
                    START_UP);
        }
        return null;
    }

    private static @Nullable AttachRefusal ofOpenJ9(Target target, ProcFolder proc) {
        String jvm = "JVM " + target;
        if (OpenJ9Protocol.isDisabled(proc)) {
            return new AttachRefusal(
                    "attach is disabled", jvm + " runs with -Dcom.ibm.tools.attach.enable=no." + RESTART);
        }
        if (!proc.shares("net") || !proc.shares("ipc")) {
            return new AttachRefusal(
                    "in a container",
                    jvm + " is OpenJ9, which answers only within its own network and IPC namespaces. Run Sonde in its"
                            + " container, or under: nsenter --net --ipc --target " + target.pid());
        }
        if (OpenJ9Protocol.folder(proc).isEmpty()) {
            return new AttachRefusal(
                    "not ready",
                    jvm + " does not listen: it is starting or ending, or has no folder in /tmp/.com_ibm_tools_attach.",
                    START_UP);
        }
        return null;
    }

    static @Nullable AttachRefusal ofVersion(Target target, OptionalInt version) {
        if (version.orElse(OLDEST_JAVA) >= OLDEST_JAVA) {
            return null;
        }
        return new AttachRefusal(
                "too old",
                "JVM " + target + " is Java " + version.getAsInt() + ", and Sonde needs " + OLDEST_JAVA + " or newer.");
    }
}
