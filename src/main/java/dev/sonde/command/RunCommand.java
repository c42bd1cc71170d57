package dev.sonde.command;

import dev.sonde.core.LibraryCopy;
import dev.sonde.inspect.OpenJ9Limits;
import dev.sonde.sample.Metric;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run a Java program, print its hottest methods and save its profile.",
        customSynopsis = "sonde run [-e cpu] [-i 1ms] [-f FILE] [-t] [--depth N] [--locals] -- java ...",
        footer = {
            "  java -jar sonde.jar run -- java -jar app.jar",
            "  java -jar sonde.jar run -i 1ms -t -f app.html -- java -cp lib Main input.txt",
            "  java -jar sonde.jar run -e cpu:1ms,alloc,lock -f app.txt -- java App.java"
        })
final class RunCommand implements Callable<Integer> {
    @Mixin
    private RecordingFlags flags = new RecordingFlags();

    @Option(names = "--locals", description = "Let Sonde.inspect read arguments and local variables.")
    private boolean locals;

    @Parameters(
            paramLabel = "java ...",
            hideParamSyntax = true,
            description = "The program's command line, as you would type it.")
    private List<String> program = new ArrayList<>();

    @Override
    public Integer call() {
        String options = flags.agentOptions();
        AgentOptions parsed = AgentOptions.parse(options);
        parsed.output().check(parsed.metrics());
        if (program.isEmpty()) {
            throw new IllegalArgumentException("No program is given. Put it last, as in: run -- java -jar app.jar");
        }
        JavaLauncher java = JavaLauncher.find(program.getFirst());
        List<String> arguments = program.subList(1, program.size());

        List<String> line = new ArrayList<>();
        line.add(java.path().toString());
        line.add("-javaagent:" + AgentJar.locate() + '=' + options);
        line.add(NativeAccess.flag(java.version(), arguments));
        if (!java.isOpenJ9()) {
            // Without these, the JIT records where inlined methods lie only at safepoints.
            line.add("-XX:+UnlockDiagnosticVMOptions");
            line.add("-XX:+DebugNonSafepoints");
        } else if (locals) {
            line.add(OpenJ9Limits.KEEP_VARIABLES);
        }
        Runnable cleanUp = addNativeAgent(line, java, parsed);
        line.addAll(arguments);

        AwaitedFiles files =
                new AwaitedFiles(parsed.output().files(parsed.metrics()).keySet());
        int exitCode = Program.run(line, cleanUp);
        for (Path file : files.unwritten()) {
            new Messages(System.err)
                    .say("The program ended with exit code " + exitCode + ", and " + file + " was not written.");
        }
        return exitCode;
    }

    /** Asks for what a VM grants only at start-up, and gives the clean-up. A wrapper script may start OpenJ9. */
    private Runnable addNativeAgent(List<String> line, JavaLauncher java, AgentOptions options) {
        boolean alloc = (java.isOpenJ9() || java.version().isEmpty())
                && (options.metrics().contains(Metric.ALLOC)
                        || options.metrics().contains(Metric.LIVE));
        if (!locals && !alloc) {
            return () -> {};
        }
        try {
            LibraryCopy library = LibraryCopy.make();
            line.add("-agentpath:" + library.path() + (!alloc ? "" : locals ? "=locals,alloc" : "=alloc"));
            return library::delete;
        } catch (UnsupportedOperationException e) {
            if (locals) {
                throw e;
            }
            // The portable sampler may serve, and otherwise the agent says what is missing.
            return () -> {};
        }
    }
}
