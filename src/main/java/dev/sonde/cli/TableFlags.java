package dev.sonde.cli;

import dev.sonde.agent.View;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** The flags that ask for other tables than the summary. Each is another way to write an option of the agent. */
final class TableFlags {
    static final String ROWS_HELP = "How many rows a table has.";

    /** Keeps a flag whose pattern may be left out from taking the file, the JVM or the program that follows it. */
    static final class OptionalPattern implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // picocli's choice
        public boolean preprocess(Stack<String> rest, CommandSpec command, ArgSpec flag, Map<String, Object> info) {
            boolean isAttached = !" ".equals(info.get("separator"));
            if (!isAttached && (rest.size() < 2 || !isPattern(rest.peek()))) {
                rest.push("");
            }
            return false;
        }

        private static boolean isPattern(String word) {
            return !word.matches("-.*|\\d+|.*\\.jar|(.*[/\\\\])?java(\\.exe)?") && !new File(word).isFile();
        }
    }

    @Option(
            names = "--by",
            paramLabel = "WHAT",
            description = "Print the totals by method, line, thread, state, or the values of a label's key.")
    private List<String> by = new ArrayList<>();

    @Option(
            names = "--lines",
            paramLabel = "[PATTERN]",
            preprocessor = OptionalPattern.class,
            description = "Print the hottest lines, or those of matching methods.")
    private List<String> lines = new ArrayList<>();

    @Option(
            names = "--tree",
            paramLabel = "[PATTERN]",
            preprocessor = OptionalPattern.class,
            description = "Print the call tree, or that under matching methods.")
    private List<String> trees = new ArrayList<>();

    @Option(names = "--callers", paramLabel = "PATTERN", description = "Print what calls matching methods.")
    private List<String> callers = new ArrayList<>();

    @Option(names = "--callees", paramLabel = "PATTERN", description = "Print what matching methods call.")
    private List<String> callees = new ArrayList<>();

    @Option(names = "--spans", description = "Print the durations of spans, and the slowest ones.")
    private boolean spans;

    @Option(
            names = "--why-slow",
            paramLabel = "[NAME]",
            preprocessor = OptionalPattern.class,
            description = "Print where the slowest 1%% of these spans spend more than the typical ones.")
    private List<String> whySlow = new ArrayList<>();

    @Option(
            names = {"-n", "--rows"},
            paramLabel = "N",
            description = ROWS_HELP)
    private @Nullable String rows;

    View view(SelectionFlags selection) {
        List<String> items = selection.items();
        SelectionFlags.add(items, View.SPANS, spans ? "" : null);
        SelectionFlags.add(items, View.WHY_SLOW, whySlow);
        SelectionFlags.add(items, View.BY, by);
        SelectionFlags.add(items, View.LINES, lines);
        SelectionFlags.add(items, View.TREE, trees);
        SelectionFlags.add(items, View.CALLERS, callers);
        SelectionFlags.add(items, View.CALLEES, callees);
        SelectionFlags.add(items, View.ROWS, rows);
        return new View(items);
    }
}
