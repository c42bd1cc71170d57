package dev.sonde.assertj;

import java.util.List;
import java.util.stream.Stream;

/** Why an assertion fails. The lines stay apart until they are made printable, since a name may hold a line break. */
final class BudgetFailure extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String[] lines;

    BudgetFailure(String... lines) {
        super(lines[0], null, false, false);
        this.lines = lines;
    }

    BudgetFailure followedBy(List<String> more) {
        return new BudgetFailure(Stream.concat(lines(), more.stream()).toArray(String[]::new));
    }

    Stream<String> lines() {
        return Stream.of(lines);
    }
}
