package dev.sonde.store;

import java.util.List;
import java.util.Map;

/**
 * What a profile knows about its making, beyond its samples.
 *
 * @param losses the weight that is in no sample, by reason
 * @param warnings sentences that a reader must see before the figures
 * @param notes sentences on the engine, the clock and Sonde's own cost
 * @param strays known only to a profile that this process recorded; a saved one keeps the warning about them
 */
public record Provenance(Map<Loss, Long> losses, List<String> warnings, List<String> notes, Strays strays) {
    public static final Provenance UNKNOWN = new Provenance(Map.of(), List.of(), List.of());

    public Provenance {
        losses = Map.copyOf(losses);
        warnings = List.copyOf(warnings);
        notes = List.copyOf(notes);
    }

    public Provenance(Map<Loss, Long> losses, List<String> warnings, List<String> notes) {
        this(losses, warnings, notes, Strays.NONE);
    }
}
