package dev.sonde.cli;

import dev.sonde.agent.AgentOptions;
import dev.sonde.agent.Messages;
import dev.sonde.agent.ProfileOutput;
import dev.sonde.attach.Connection;
import dev.sonde.attach.RemoteRecording;
import dev.sonde.attach.Target;
import dev.sonde.attach.Targets;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Units;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "attach",
        description = "Profile a running JVM, print its summary and save its profile. Alone, list the JVMs.",
        customSynopsis = "sonde attach [-e cpu] [-i 1ms] [-d 30s] [-f FILE] [OPTIONS] [PID|NAME]",
        footer = {
            "  java -jar sonde.jar attach",
            "  java -jar sonde.jar attach -d 10s -f app.html 4242",
            "  java -jar sonde.jar attach -e cpu,alloc,lock -f app.jfr app.jar",
            "  java -jar sonde.jar attach -e wall -f - 4242 | grep Parser"
        })
final class AttachCommand implements Callable<Integer> {
    static final String TARGET_HELP = "The JVM's pid, or the name of its main class or jar.";

    private final Messages messages = new Messages(System.err);

    @Mixin
    private RecordingFlags flags = new RecordingFlags();

    @Option(
            names = {"-d", "--duration"},
            paramLabel = "TIME",
            description = "How long to record (default: 30s). Ctrl-C ends early, and still saves.")
    private String duration = "30s";

    @Mixin
    private FormatFlag format = new FormatFlag();

    @Parameters(paramLabel = "PID|NAME", arity = "0..1", description = TARGET_HELP)
    private @Nullable String jvm;

    @Override
    public Integer call() {
        Duration length = Countdown.parse(duration);
        AgentOptions options = flags.forOneRecording();
        if (jvm == null) {
            JvmList.print();
            return 0;
        }
        if (flags.namesStandardOutput()) {
            format.check(options.metrics());
            List<ProfileData> profiles = options.output().shaped(record(Targets.find(jvm), options, length, Set.of()));
            Inputs.sayWarnings(profiles, messages);
            format.write(profiles);
            return 0;
        }
        format.checkAbsent();
        options.output().check(options.metrics());
        Target target = Targets.find(jvm);
        ProfileOutput output = options.output().ofProcess(target.pid());
        Set<Path> names = output.files(options.metrics()).keySet();
        List<ProfileData> profiles = record(target, options, length, names);
        ExpectedFiles files = new ExpectedFiles(names);
        try {
            StandardOutput.println(output.view()
                    .text(profiles.stream().map(output.view()::selectOrKeep).toList()));
        } finally {
            output.deliver(profiles, messages);
        }
        return files.unwritten().isEmpty() ? 0 : SondeCommand.FAILED;
    }

    private List<ProfileData> record(Target target, AgentOptions options, Duration length, Set<Path> files) {
        InterruptHandler.expect();
        try (Connection connection = Connection.open(target, AgentJar.own(), options.spans() != null)) {
            if (InterruptHandler.happened()) {
                throw new IllegalStateException("Interrupted before the recording began, so nothing is written.");
            }
            RemoteRecording recording = RemoteRecording.record(connection, options.requests(), options.spans());
            Countdown countdown = new Countdown(recording, length);
            String metrics = options.metrics().stream().map(Object::toString).collect(Collectors.joining(", "));
            messages.say("recording " + metrics + " in " + target + " for " + Units.time(length.toNanos()));
            WarmUp.run(options.metrics().getFirst(), files);
            try (ProgressBar bar = new ProgressBar(length)) {
                do {
                    bar.show(countdown.elapsed());
                } while (countdown.pass(InterruptHandler.TICK));
            }
            if (recording.exitsWithin(Duration.ZERO)) {
                messages.say("the program ended after "
                        + Units.time(countdown.elapsed().toNanos()));
            }
            return recording.stop();
        }
    }
}
