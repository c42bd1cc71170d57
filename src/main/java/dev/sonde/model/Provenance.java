package dev.sonde.model;

import java.util.List;
import java.util.Map;

/**
 * What a profile knows about its making, beyond its samples.
 *
 * @param losses the weight that is in no sample, by reason
 * @param warnings sentences that a reader must see before the figures
 * @param notes sentences on the engine, the clock and Sonde's own cost
 */
public record Provenance(
        Map<Loss, Long> losses,
        List<String> warnings,
        List<String> notes,
        OutOfScopeWork outOfScope,
        OwnCode ownCode,
        SpanLog spans) {
    public static final Provenance UNKNOWN = new Provenance(Map.of(), List.of(), List.of());

    /** The note by which a profile, saved or not, says that its weights are a count and not an estimate. */
    public static final String EXACT_COUNT = "Every allocation was counted.";

    /** How the note begins that sets native memory beside the growth of the process. */
    public static final String RESIDENT_SIZE = "Resident size ";

    /** How the note begins that counts the runs of repeated work. */
    public static final String RUNS = "The work ran ";

    public static final String DAMAGE = " is damaged or cut off, and only what could be read is kept: ";
    public static final String DAMAGED = "The file" + DAMAGE;

    /** The note of a profile whose total is a count, though its shares are not. It fits no part of that profile. */
    public static String exactTotal(long bytes) {
        return "The JDK's counter gives the total: exactly " + Units.count(bytes) + " B.";
    }

    /** A reader's warning, in which the file's name is put later. The fault names the place and the cause. */
    public static String damaged(String fault) {
        return DAMAGED + fault + '.';
    }

    public Provenance {
        losses = Map.copyOf(losses);
        warnings = List.copyOf(warnings);
        notes = List.copyOf(notes);
    }

    public Provenance(Map<Loss, Long> losses, List<String> warnings, List<String> notes) {
        this(losses, warnings, notes, OutOfScopeWork.NONE, OwnCode.UNKNOWN);
    }

    public Provenance(
            Map<Loss, Long> losses,
            List<String> warnings,
            List<String> notes,
            OutOfScopeWork outOfScope,
            OwnCode ownCode) {
        this(losses, warnings, notes, outOfScope, ownCode, SpanLog.NONE);
    }

    public Provenance withWarnings(List<String> others) {
        return new Provenance(losses, others, notes, outOfScope, ownCode, spans);
    }

    public Provenance withNotes(List<String> others) {
        return new Provenance(losses, warnings, others, outOfScope, ownCode, spans);
    }

    public Provenance with(OwnCode own) {
        return new Provenance(losses, warnings, notes, outOfScope, own, spans);
    }

    public Provenance with(SpanLog log) {
        return new Provenance(losses, warnings, notes, outOfScope, ownCode, log);
    }
}
