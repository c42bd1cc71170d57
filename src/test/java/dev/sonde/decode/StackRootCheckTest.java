package dev.sonde.decode;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.model.Frame;
import dev.sonde.sample.CallFrame.Kind;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class StackRootCheckTest {
    private final StackRootCheck entries = new StackRootCheck();

    private boolean isWhole(int thread, String... innermostFirst) {
        Frame[] frames = Arrays.stream(innermostFirst)
                .map(name -> name.split("#", 2))
                .map(parts -> Frame.method(parts[0], parts[1], "", 1, Kind.COMPILED))
                .toArray(Frame[]::new);
        return entries.isWhole(thread, frames, frames.length);
    }

    @Test
    void aStackThatEndsInSomeOtherRunOrMainThanItsThreadsIsCutShort() {
        assertThat(isWhole(1, "Work#step", "App$$Lambda#run")).isFalse();
        assertThat(isWhole(1, "Work#step", "Job#run", "App#main")).isTrue();
        assertThat(isWhole(1, "Work#step", "Job#run")).isFalse();
        assertThat(isWhole(1, "Door#enter")).isFalse();
        assertThat(isWhole(1, "java.lang.Thread#exit")).isTrue();
        assertThat(isWhole(2, "Work#step", "Job#run")).isTrue();
    }

    @Test
    void aFirstStackThatWasCutShortIsNotHeldAgainstTheWholeOnes() {
        isWhole(1, "Job#run");

        assertThat(isWhole(1, "Job#run", "App#main")).isTrue();
        assertThat(isWhole(1, "App#main")).isTrue();
        assertThat(isWhole(1, "Job#run")).isFalse();
    }
}
