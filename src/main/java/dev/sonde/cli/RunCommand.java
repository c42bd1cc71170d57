package dev.sonde.cli;

import dev.sonde.agent.Agent;
import dev.sonde.agent.AgentOptions;
import dev.sonde.agent.Messages;
import dev.sonde.core.LibraryCopy;
import dev.sonde.sample.Metric;
import dev.sonde.vm.LocalsSupport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run a Java program, script or build, print its summary and save its profile.",
        customSynopsis = "sonde run [-e cpu] [-i 1ms] [-f FILE] [-t] [--depth N] [OPTIONS] -- COMMAND ...",
        footer = {
            "  java -jar sonde.jar run -- java -jar app.jar",
            "  java -jar sonde.jar run -i 1ms -t -f app.html -- java -cp lib Main input.txt",
            "  java -jar sonde.jar run -e cpu:1ms,alloc,lock -f app.txt -- java App.java",
            "  java -jar sonde.jar run -- mvn test"
        })
final class RunCommand implements Callable<Integer> {
    /** Without these, the JIT records where inlined methods lie only at safepoints. */
    private static final List<String> INLINED_METHODS =
            List.of("-XX:+UnlockDiagnosticVMOptions", "-XX:+DebugNonSafepoints");

    @Mixin
    private RecordingFlags flags = new RecordingFlags();

    @Option(names = "--locals", description = "Let Sonde.inspect read arguments and local variables.")
    private boolean locals;

    @Parameters(
            paramLabel = "COMMAND ...",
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
        return JavaLauncher.find(program.getFirst())
                .map(java -> runJava(java, options, parsed))
                .orElseGet(() -> runAny(options, parsed));
    }

    private int runAny(String options, AgentOptions parsed) {
        List<String> more = new ArrayList<>(INLINED_METHODS);
        List<String> grants = grants(true, parsed);
        LibraryCopy library = grants.isEmpty() ? null : library();
        if (library != null) {
            more.add("-agentpath:" + library.path() + '=' + String.join(",", grants));
        }
        return AnyCommand.run(program, options, more, library == null ? () -> {} : library::delete);
    }

    private int runJava(JavaLauncher java, String options, AgentOptions parsed) {
        List<String> arguments = program.subList(1, program.size());

        ClassDataCache cache = new ClassDataCache(arguments);
        String nativeAccess = NativeAccess.flag(java.version(), arguments);
        List<String> line = new ArrayList<>(List.of(java.path().toString(), "-D" + Agent.REQUIRED + "=true"));
        List<String> startUp =
                new ArrayList<>(grants(java.isOpenJ9() || java.version().isEmpty(), parsed));
        boolean spoilsCache =
                !java.isOpenJ9() && cache.refuses(java.path(), List.of("--add-modules=java.instrument", nativeAccess));
        // Only a Java agent can instrument.
        boolean startsNatively = spoilsCache && parsed.spans() == null;
        if (startsNatively) {
            startUp.add("start=" + AgentJar.locate() + '=' + options);
        }
        LibraryCopy library = startUp.isEmpty() ? null : library();
        if (library != null) {
            line.add("-agentpath:" + library.path() + '=' + String.join(",", startUp));
        }
        if (library == null || !startsNatively) {
            line.add("-javaagent:" + AgentJar.locate() + '=' + options);
            line.add(nativeAccess);
        }
        if (spoilsCache && (library == null || !startsNatively)) {
            new Messages(System.err)
                    .say("The JVM will refuse its AOT cache or CDS archive. Add to the training run: "
                            + "--add-modules java.instrument " + nativeAccess);
        }
        if (!java.isOpenJ9()) {
            line.addAll(INLINED_METHODS);
        } else if (locals) {
            line.add(LocalsSupport.OPENJ9_FLAG);
        }
        line.addAll(cache.arguments());

        ExpectedFiles files =
                new ExpectedFiles(parsed.output().files(parsed.metrics()).keySet());
        int exitCode = ChildProcess.run(line, Map.of(), library == null ? () -> {} : library::delete);
        for (Path file : files.unwritten()) {
            new Messages(System.err)
                    .say("The program ended with exit code " + exitCode + ", and " + file + " was not written.");
        }
        return exitCode;
    }

    /** What a VM grants only to a native agent that asks at start-up. A wrapper script may start OpenJ9. */
    private List<String> grants(boolean mayBeOpenJ9, AgentOptions options) {
        boolean alloc = mayBeOpenJ9
                && (options.metrics().contains(Metric.ALLOC)
                        || options.metrics().contains(Metric.LIVE));
        List<String> grants = new ArrayList<>(locals ? List.of("locals") : List.of());
        if (alloc) {
            grants.add("alloc");
        }
        return grants;
    }

    private @Nullable LibraryCopy library() {
        try {
            return LibraryCopy.make();
        } catch (UnsupportedOperationException e) {
            if (locals) {
                throw e;
            }
            // The portable sampler may serve, and otherwise the agent says what is missing.
            return null;
        }
    }
}
