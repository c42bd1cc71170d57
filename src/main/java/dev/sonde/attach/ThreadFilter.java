package dev.sonde.attach;

import dev.sonde.inspect.AllThreads;
import dev.sonde.inspect.Inspection;
import dev.sonde.inspect.Inspector;
import dev.sonde.model.JshellValueLimit;
import dev.sonde.model.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Which of a JVM's threads to inspect.
 *
 * @param names each an id, or a name in which {@code *} matches anything; none for all threads
 * @param state null for any
 */
public record ThreadFilter(List<String> names, Thread.@Nullable State state, int limit) {
    interface Printer {
        void print(String paragraph) throws IOException;
    }

    static ThreadFilter of(List<String> words) {
        return new ThreadFilter(
                words.subList(2, words.size()),
                words.get(0).isEmpty() ? null : Thread.State.valueOf(words.get(0)),
                Integer.parseInt(words.get(1)));
    }

    List<String> words() {
        List<String> words = new ArrayList<>(List.of(state == null ? "" : state.name(), Integer.toString(limit)));
        words.addAll(names);
        return words;
    }

    /** Runs in the target. A note that many threads share is given once, at the end. */
    void describe(Printer printer) throws IOException {
        Set<String> notes = new LinkedHashSet<>();
        List<Thread> all = AllThreads.beside(platformThreads(), notes::add);
        List<Thread> chosen = choose(all);
        if (chosen.isEmpty()) {
            throw new IllegalStateException("None of its " + Units.count(all.size())
                    + " threads matches. Leave out --thread and --state to see them all.");
        }
        for (Thread thread : chosen.subList(0, Math.min(limit, chosen.size()))) {
            Inspection seen = Inspector.inspect(thread, ThreadFilter.class);
            if (seen.state() != Thread.State.TERMINATED && seen.state() != Thread.State.NEW) {
                notes.addAll(seen.notes());
            }
            printer.print(seen.withoutNotes().text(JshellValueLimit.NONE));
        }
        if (chosen.size() > limit) {
            notes.add("Not shown: " + Units.count(chosen.size() - limit) + " of " + Units.count(chosen.size())
                    + " threads. Choose with --thread or --state, or raise --limit.");
        }
        if (!notes.isEmpty()) {
            printer.print(String.join("\n", notes));
        }
    }

    private List<Thread> choose(List<Thread> all) {
        Pattern named = Pattern.compile(
                names.stream().map(ThreadFilter::regex).collect(Collectors.joining("|")), Pattern.DOTALL);
        return all.stream()
                .filter(thread -> names.isEmpty()
                        || names.contains(Long.toString(thread.threadId()))
                        || names.contains("#" + thread.threadId())
                        || named.matcher(thread.getName()).matches())
                .filter(thread -> state == null || AllThreads.stateOf(thread) == state)
                .sorted(Comparator.comparing(Thread::isVirtual).thenComparingLong(Thread::threadId))
                .toList();
    }

    private static String regex(String name) {
        return Arrays.stream(name.split("\\*+", -1)).map(Pattern::quote).collect(Collectors.joining(".*"));
    }

    /** All but the calling one. */
    private static List<Thread> platformThreads() {
        Thread own = Thread.currentThread();
        ThreadGroup root = own.getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount() + 16];
        return Arrays.stream(threads, 0, root.enumerate(threads))
                .filter(thread -> thread.threadId() != own.threadId())
                .toList();
    }
}
