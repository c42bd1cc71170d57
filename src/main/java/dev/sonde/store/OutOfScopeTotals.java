package dev.sonde.store;

import dev.sonde.core.SampleHeader;
import dev.sonde.model.Origin;
import dev.sonde.model.OutOfScopeWork;
import dev.sonde.model.Units;
import dev.sonde.sample.Metric;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** What was used outside a task while it was recorded, by kind of thread. */
final class OutOfScopeTotals {
    private static final int MAX_KINDS = 64;
    private static final int NAMED_KINDS = 3;

    private final Map<String, Long> byKind = new HashMap<>();
    private final Metric metric;
    private long program;
    private long otherTasks;
    private long vm;

    OutOfScopeTotals(Metric metric) {
        this.metric = metric;
    }

    void count(SampleHeader sample, long weight, Origin origin, boolean inOtherTask) {
        if (inOtherTask) {
            otherTasks += weight;
            return;
        }
        if (sample.isVms()) {
            vm += weight;
            return;
        }
        String kind = sample.isVirtual() && origin.threadName().isEmpty() ? "virtual threads" : kind(origin);
        count(kind, weight);
    }

    private void count(String kind, long weight) {
        program += weight;
        byKind.merge(byKind.size() < MAX_KINDS || byKind.containsKey(kind) ? kind : "others", weight, Long::sum);
    }

    void add(OutOfScopeTotals other, double part) {
        for (Map.Entry<String, Long> kind : other.byKind.entrySet()) {
            count(kind.getKey(), Counters.scaled(kind.getValue(), part));
        }
        otherTasks += Counters.scaled(other.otherTasks, part);
        vm += Counters.scaled(other.vm, part);
    }

    /** The workers of a pool differ by the number at the end of their names. */
    private static String kind(Origin origin) {
        String name = origin.threadName();
        int end = name.length();
        while (end > 0 && Character.isDigit(name.charAt(end - 1))) {
            end--;
        }
        return end == name.length() ? name : name.substring(0, end).concat("*");
    }

    /** The part that ran Java code, and in no other task. */
    long program() {
        return program;
    }

    long all() {
        return program + otherTasks + vm;
    }

    String where() {
        return byKind.entrySet().stream()
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(NAMED_KINDS)
                .map(kind -> kind.getKey() + ' ' + Units.weight(metric, kind.getValue()))
                .collect(Collectors.joining(", "));
    }

    @Override
    public String toString() {
        return "Outside the task: " + Units.weight(metric, program) + " of " + OutOfScopeWork.measure(metric)
                + " on the program's threads"
                + (program == 0 ? "" : " (" + where() + ')')
                + (otherTasks == 0 ? "" : ", " + Units.weight(metric, otherTasks) + " in other tasks") + ", and "
                + Units.weight(metric, vm)
                + " on the VM's own.";
    }
}
