package dev.sonde.model;

import java.util.List;

/** Reads a profile's notes. Saved files hold them as sentences, so their first words must stay as they are. */
final class Notes {
    /** These say how a profile was taken when all is well. */
    private static final List<String> ROUTINE = List.of(
            "Engine: Sonde's own walker",
            "Engine: OpenJ9's",
            "Clock: ",
            "Outside the task: ",
            "Sonde's own threads used ",
            "The JIT ",
            "The JDK's counter ",
            "The samples share ",
            "The interval grew ",
            "Stacks are Flight Recorder's ",
            "Attached as ",
            "A collection was forced ",
            Provenance.EXACT_COUNT,
            Provenance.RESIDENT_SIZE,
            Provenance.RUNS,
            Holders.NOTE,
            Merging.MERGED);

    private static final String OF_PROCESS = "% of the process's";

    private Notes() {}

    static boolean isProblem(String note) {
        return note.contains(" are missing") || ROUTINE.stream().noneMatch(note::startsWith);
    }

    /** The share of the process's CPU time that went to Sonde and to the JIT's work on it, or 0 if that is not known. */
    static double ownCost(List<String> notes) {
        double percent = 0;
        for (String note : notes) {
            int end = note.indexOf(OF_PROCESS);
            if (note.startsWith(Merging.MERGED)) {
                return 0;
            }
            String figure = end < 0 ? "" : note.substring(note.lastIndexOf('(', end) + 1, end);
            percent += figure.matches("\\d+\\.\\d") ? Double.parseDouble(figure) : 0;
        }
        return percent / 100;
    }
}
