package dev.sonde.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.Sonde;
import dev.sonde.ThreadSnapshot;

/** A JVM with a debug agent, as jshell's is. */
public class UnderDebugger extends AnyJvm {
    public void theCurrentThreadHasItsVariables() {
        assertThat(AnyJvm.descend(1).frames().get(1).arguments()).containsEntry("levels", "1");
    }

    public void anotherThreadHasFramesAndOneLineThatSaysWhoHoldsSuspension() {
        try (Subject subject = new Subject(Thread.ofPlatform(), s -> s.spin(1))) {
            ThreadSnapshot snapshot = Sonde.inspect(subject.thread);

            assertThat(Subject.call(snapshot, "spin").arguments()).isEmpty();
            assertThat(snapshot.notes()).singleElement().asString().contains("debugger");
        }
    }
}
