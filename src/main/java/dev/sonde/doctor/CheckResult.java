package dev.sonde.doctor;

import dev.sonde.report.TerminalText;
import java.util.Objects;
import java.util.function.Supplier;

/**
 * One line of the doctor's report.
 *
 * @param detail what was seen, or else the cause and the fix
 */
record CheckResult(String feature, boolean works, String detail) {
    /** The trial gives what it saw, or throws with the cause. */
    static CheckResult of(String feature, Supplier<String> trial) {
        try {
            return new CheckResult(feature, true, trial.get());
        } catch (RuntimeException | LinkageError e) {
            return new CheckResult(feature, false, Objects.requireNonNullElse(e.getMessage(), e.toString()));
        }
    }

    @Override
    public String toString() {
        return TerminalText.line(
                "%-16s%-5s%s".formatted(feature, works ? "yes" : "no", detail).stripTrailing());
    }
}
