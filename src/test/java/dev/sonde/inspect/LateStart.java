package dev.sonde.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Sonde;
import dev.sonde.ThreadSnapshot;
import dev.sonde.testing.Obstacle;

/** A JVM in which nobody asked for local variables. */
public class LateStart extends AnyJvm {
    public void oneLineSaysHowToGetVariables() {
        ThreadSnapshot snapshot = Sonde.inspect(Thread.currentThread());

        assertThat(snapshot.frames())
                .isNotEmpty()
                .allMatch(call -> call.arguments().isEmpty());
        assertThat(snapshot.notes())
                .singleElement()
                .asString()
                .contains(
                        Obstacle.isAbsent()
                                ? "run --locals"
                                : Obstacle.current().explanation());
    }
}
