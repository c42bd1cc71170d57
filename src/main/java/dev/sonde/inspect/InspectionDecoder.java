package dev.sonde.inspect;

import dev.sonde.core.RawStack;
import dev.sonde.model.Frame;
import dev.sonde.model.SnippetFrames;
import dev.sonde.sample.CallFrame.Kind;
import dev.sonde.vm.LocalsSupport;
import dev.sonde.vm.Vm;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the core's reading of a thread into an {@link Inspection}. */
final class InspectionDecoder {
    private static final String SUSPENSION_WITHHELD = "No variables: a debugger or another agent holds the right to "
            + "suspend threads. Call Sonde.inspect on that thread itself, or start the JVM with `run --locals` "
            + "and no debugger.";
    private static final String BARE_SNIPPET =
            "Start jshell with -C-g for the names of snippets' arguments and for their local variables.";
    private static final String TOO_MANY =
            "Only the innermost " + RawStack.MAX_VARIABLES + " variables were read, to keep the thread's pause short.";

    // The bits of JVMTI's thread state.
    private static final int ALIVE = 0x1;
    private static final int WAITING_INDEFINITELY = 0x10;
    private static final int WAITING_WITH_TIMEOUT = 0x20;
    private static final int BLOCKED = 0x400;

    private record Variable(int slot, String name, String value) {}

    private final RawStack stack;
    private final String[] fields;
    private final Set<String> withoutTable = new LinkedHashSet<>();
    private int at;
    private boolean cut;
    private boolean snippetWithoutTable;

    private InspectionDecoder(RawStack stack) {
        this.stack = stack;
        this.fields = stack.fields();
    }

    static Inspection decode(Thread thread, RawStack stack, LocalsSupport support) {
        return new InspectionDecoder(stack).inspection(thread, support);
    }

    private Inspection inspection(Thread thread, LocalsSupport support) {
        Thread.State state = state(number());
        boolean held = number() != 0;
        List<Activation> all = new ArrayList<>();
        while (at < fields.length) {
            all.add(
                    switch (next()) {
                        case "F" -> activation();
                        case "U" -> new Activation(Frame.marker("unloaded"));
                        default -> new Activation(Frame.TRUNCATED);
                    });
        }
        List<Activation> frames = Activation.tidied(all);
        withoutTable.retainAll(
                frames.stream().map(shown -> shown.frame().className()).toList());
        List<String> notes = new ArrayList<>();
        if (!held && !frames.isEmpty()) {
            notes.add(Vm.running().hasExclusiveSuspension() ? SUSPENSION_WITHHELD : Inspector.LOCALS_WITHHELD);
        }
        if (!withoutTable.isEmpty()) {
            int others = withoutTable.size() - 1;
            notes.add("Only arguments are shown for " + withoutTable.iterator().next()
                    + (others == 0 ? "" : " and " + others + " more")
                    + ". Compile with `javac -g` for their names and for local variables.");
        }
        if (snippetWithoutTable) {
            notes.add(BARE_SNIPPET);
        }
        if (cut) {
            notes.add(TOO_MANY);
        }
        LocalsSupport.Doubt doubt = support.doubtAbout(thread);
        if (shows(frames, doubt.values().toArray(new String[0]))) {
            notes.add(doubt.note());
        }
        return new Inspection(thread, state, frames, notes);
    }

    private static boolean shows(List<Activation> frames, String... values) {
        return frames.stream()
                .flatMap(frame -> Stream.concat(frame.arguments().values().stream(), frame.locals().values().stream()))
                .anyMatch(Set.of(values)::contains);
    }

    private static Thread.State state(int bits) {
        if ((bits & ALIVE) == 0) {
            return Thread.State.TERMINATED;
        }
        if ((bits & BLOCKED) != 0) {
            return Thread.State.BLOCKED;
        }
        if ((bits & WAITING_WITH_TIMEOUT) != 0) {
            return Thread.State.TIMED_WAITING;
        }
        return (bits & WAITING_INDEFINITELY) != 0 ? Thread.State.WAITING : Thread.State.RUNNABLE;
    }

    private Activation activation() {
        String signature = next();
        String className = signature.substring(1, signature.length() - 1).replace('/', '.');
        Frame frame = Frame.method(className, next(), next(), number(), number() != 0 ? Kind.NATIVE : Kind.COMPILED);
        int argumentSlots = number();
        if (number() != 0) {
            if (SnippetFrames.isSnippet(className)) {
                snippetWithoutTable = true;
            } else {
                withoutTable.add(className);
            }
        }
        Map<String, String> arguments = new LinkedHashMap<>();
        Map<String, String> locals = new LinkedHashMap<>();
        for (Variable variable : variables()) {
            Map<String, String> group = variable.slot < argumentSlots ? arguments : locals;
            // Other languages let one variable shadow another.
            group.put(
                    group.containsKey(variable.name) ? variable.name + '#' + variable.slot : variable.name,
                    variable.value);
        }
        return new Activation(frame, arguments, locals);
    }

    private List<Variable> variables() {
        List<Variable> variables = new ArrayList<>();
        int unnamed = 0;
        while (at < fields.length && fields[at].equals("V")) {
            at++;
            int slot = number();
            String name = next();
            variables.add(new Variable(slot, name.isEmpty() ? "arg" + unnamed++ : name, value()));
        }
        variables.sort(Comparator.comparingInt(Variable::slot));
        return variables;
    }

    private String value() {
        char type = next().charAt(0);
        String bits = next();
        cut |= bits.equals("-");
        return switch (bits) {
            case "?" -> "<unavailable>";
            case "-" -> "<not read>";
            default ->
                type == 'L' || type == '['
                        ? Values.object(stack.object(Integer.parseInt(bits)))
                        : Values.primitive(type, Long.parseLong(bits));
        };
    }

    private String next() {
        return fields[at++];
    }

    private int number() {
        return Integer.parseInt(next());
    }
}
