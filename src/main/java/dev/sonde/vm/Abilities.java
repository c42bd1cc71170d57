package dev.sonde.vm;

import dev.sonde.core.Ability;
import dev.sonde.core.Core;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Which abilities the walker has lost on this VM, and why. One thread at a time withdraws them; any may ask. */
public final class Abilities {
    private static final Ability[] ALL = Ability.values();

    private volatile Map<Ability, String> reasons = new EnumMap<>(Ability.class);

    /** The first reason stands. It completes "because …". */
    public void withdraw(Ability ability, String reason) {
        if (has(ability)) {
            Map<Ability, String> changed = new EnumMap<>(reasons);
            changed.put(ability, reason);
            reasons = changed;
            Core.allow(bits());
        }
    }

    public boolean has(Ability ability) {
        return whyNot(ability) == null;
    }

    /** Its own reason or that of a prerequisite; null if it works. */
    public @Nullable String whyNot(Ability ability) {
        Ability prerequisite = ability.prerequisite();
        String inherited = prerequisite == null ? null : whyNot(prerequisite);
        return inherited != null ? inherited : reasons.get(ability);
    }

    /** As a set of {@code sonde_ability}. Without compiled frames the walker is of no use, so it has none. */
    public long bits() {
        long bits = 0;
        for (Ability ability : ALL) {
            bits |= has(ability) && has(Ability.COMPILED_FRAMES) ? ability.bit() : 0;
        }
        return bits;
    }

    /** A sentence for each that failed by itself. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (Ability ability : ALL) {
            String reason = reasons.get(ability);
            if (reason != null) {
                notes.add("Stepped down: Sonde cannot read " + ability + " on this VM, because " + reason + ". "
                        + ability.consequence() + '.');
            }
        }
        return notes;
    }
}
