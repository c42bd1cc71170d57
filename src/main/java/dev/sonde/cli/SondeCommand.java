package dev.sonde.cli;

import dev.sonde.agent.Messages;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The root of the command line. A subcommand is a class listed here, which refuses bad input by throwing. */
@Command(
        name = "sonde",
        description = "A sampling profiler for Java 22 and newer.",
        sortOptions = false,
        synopsisSubcommandLabel = "COMMAND",
        mixinStandardHelpOptions = true,
        versionProvider = SondeCommand.Version.class,
        scope = ScopeType.INHERIT,
        footerHeading = "%nExamples:%n",
        footer = {
            "  java -jar sonde.jar run -- java -jar app.jar",
            "  java -jar sonde.jar attach -d 10s -f app.html 4242",
            "  java -jar sonde.jar convert app.html app.jfr",
            "  java -jar sonde.jar attach --help",
            "  java -javaagent:sonde.jar=cpu,interval=1ms,file=out.html -jar app.jar"
        })
final class SondeCommand {
    static final int FAILED = 1;

    private static final List<String> NAMES = List.of("run", "attach", "top", "inspect", "convert", "diff", "doctor");

    private SondeCommand() {}

    private static Class<?> subcommand(String name) {
        return switch (name) {
            case "run" -> RunCommand.class;
            case "attach" -> AttachCommand.class;
            case "top" -> TopCommand.class;
            case "inspect" -> InspectCommand.class;
            case "convert" -> ConvertCommand.class;
            case "diff" -> DiffCommand.class;
            default -> DoctorCommand.class;
        };
    }

    static int execute(String... arguments) {
        int exitCode = FAILED;
        try {
            exitCode = parseAndRun(arguments);
            return exitCode;
        } finally {
            InterruptHandler.commandEnded(exitCode);
        }
    }

    private static int parseAndRun(String... arguments) {
        Messages messages = new Messages(System.err);
        CommandLine line = new CommandLine(new SondeCommand());
        // Reading a subcommand's annotations takes tens of milliseconds, so only the named one is added.
        boolean named = arguments.length > 0 && NAMES.contains(arguments[0]);
        for (String name : named ? List.of(arguments[0]) : NAMES) {
            line.addSubcommand(subcommand(name));
        }
        line
                // An @file and all that follows the program's name belong to the program.
                .setExpandAtFiles(false)
                .registerConverter(Path.class, SondeCommand::path)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setColorScheme(Help.defaultColorScheme(Terminal.showsProgress() ? Help.Ansi.AUTO : Help.Ansi.OFF))
                .setParameterExceptionHandler((e, _) -> refuse(e, messages))
                .setExecutionExceptionHandler((e, command, _) -> fail(e, command, messages));
        line.getSubcommands().forEach((name, command) -> command.setStopAtPositional(name.equals("run")));
        if (arguments.length == 0) {
            line.usage(System.err, line.getColorScheme());
            return Main.REFUSED;
        }
        try {
            return line.execute(arguments);
        } catch (OutOfMemoryError _) {
            messages.say("The profile does not fit in the heap. Raise it, as in: java -Xmx4g -jar sonde.jar ...");
            return FAILED;
        }
    }

    private static Path path(String name) {
        try {
            return Path.of(name);
        } catch (InvalidPathException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }

    private static int fail(Exception e, CommandLine command, Messages messages) {
        if (e instanceof StandardOutput.ClosedException) {
            return 0;
        }
        messages.failure(e);
        // To a caller of run, 1 would be the program's own failure.
        boolean refused = e instanceof IllegalArgumentException || command.getCommand() instanceof RunCommand;
        return refused ? Main.REFUSED : FAILED;
    }

    /** Of several files, one with an invalid name would be called only unmatched. */
    private static Exception cause(ParameterException e) {
        try {
            if (e instanceof UnmatchedArgumentException unmatched && !unmatched.isUnknownOption()) {
                unmatched.getUnmatched().forEach(SondeCommand::path);
            }
            return e;
        } catch (TypeConversionException invalid) {
            return invalid;
        }
    }

    private static int refuse(ParameterException e, Messages messages) {
        messages.say(String.valueOf(cause(e).getMessage()));
        CommandLine line = e.getCommandLine();
        messages.show(
                line.getSubcommands().isEmpty()
                        ? "Usage: " + line.getHelp().synopsis(0).strip()
                        : "The commands are: "
                                + String.join(", ", line.getSubcommands().keySet()));
        return Main.REFUSED;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            // A named module's package has no manifest entries.
            Module module = Version.class.getModule();
            String version = module.isNamed()
                    ? module.getDescriptor().rawVersion().orElse("")
                    : Version.class.getPackage().getImplementationVersion();
            return new String[] {"Sonde " + version};
        }
    }
}
