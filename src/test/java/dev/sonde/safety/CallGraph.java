package dev.sonde.safety;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What some functions of a library can reach, from objdump's listing. Taking a function's address counts as a call. */
final class CallGraph {
    private static final Pattern HEADING = Pattern.compile("(\\p{XDigit}+) <(.+)>:");
    private static final Pattern REFERENCE = Pattern.compile("(# )?\\b(\\p{XDigit}+) <([^>@]+)(@[^>]+)?>$");
    private static final Pattern INDIRECT = Pattern.compile("\\b(call|jmp)q? +\\*");
    private static final Pattern KERNEL = Pattern.compile("\\t(syscall|sysenter|int +\\S+) *$");

    private record Function(String name, List<String> instructions) {}

    private record Visit(long address, String path) {}

    private final NavigableMap<Long, Function> functions = new TreeMap<>();

    /** Each function of another library, with a chain of calls that leads to it. */
    final Map<String, String> imports = new TreeMap<>();

    /** Each function that calls through a pointer, with the most such calls in one copy of it. */
    final Map<String, Integer> indirect = new TreeMap<>();

    CallGraph(String listing, Set<String> roots) {
        List<String> instructions = new ArrayList<>();
        Deque<Visit> waiting = new ArrayDeque<>();
        for (String line : listing.lines().toList()) {
            Matcher heading = HEADING.matcher(line);
            if (heading.matches()) {
                long address = Long.parseLong(heading.group(1), 16);
                instructions = new ArrayList<>();
                functions.put(address, new Function(heading.group(2), instructions));
                // Link-time optimisation adds a suffix to some names.
                if (roots.contains(heading.group(2).replaceFirst("\\.lto_priv\\.\\d+$", ""))) {
                    waiting.add(new Visit(address, heading.group(2)));
                }
            } else {
                instructions.add(line);
            }
        }
        if (waiting.size() != roots.size()) {
            throw new AssertionError("The library lacks one of " + roots);
        }
        Set<Long> seen = new HashSet<>();
        for (Visit visit = waiting.poll(); visit != null; visit = waiting.poll()) {
            if (seen.add(visit.address)) {
                follow(visit, waiting);
            }
        }
    }

    private void follow(Visit visit, Deque<Visit> waiting) {
        Function function = functions.get(visit.address);
        int throughPointers = 0;
        for (String instruction : function.instructions) {
            Matcher reference = REFERENCE.matcher(instruction);
            boolean refers = reference.find();
            if (refers && isImport(reference.group(4))) {
                imports.putIfAbsent(reference.group(3), visit.path);
                continue;
            }
            throughPointers += INDIRECT.matcher(instruction).find() ? 1 : 0;
            if (KERNEL.matcher(instruction).find()) {
                imports.putIfAbsent("an inline system call", visit.path);
            }
            // A jump may land inside another function's cold part. An operand that is no function's start is data.
            long target = refers ? Long.parseLong(reference.group(2), 16) : -1;
            Map.Entry<Long, Function> callee = functions.floorEntry(target);
            if (callee != null && (reference.group(1) == null || callee.getKey() == target)) {
                waiting.add(new Visit(callee.getKey(), visit.path + " > " + callee.getValue().name));
            }
        }
        if (throughPointers > 0) {
            indirect.merge(function.name, throughPointers, Math::max);
        }
    }

    /** The library's own exports are written with two at signs. */
    private static boolean isImport(String version) {
        return version != null && !version.startsWith("@@");
    }
}
