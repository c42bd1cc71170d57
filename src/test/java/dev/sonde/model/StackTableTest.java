package dev.sonde.model;

import static dev.sonde.model.TestProfiles.frame;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.sample.CallFrame;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StackTableTest {
    @Test
    void equalStacksAreOneObjectAfterTheTableGrows() {
        StackTable table = new StackTable(10_000);
        Stack first = intern(table, "leaf", "main");
        for (int i = 0; i < 5_000; i++) {
            intern(table, "other" + i, "main");
        }

        assertThat(intern(table, "leaf", "main")).isSameAs(first);
        assertThat(intern(table, "main")).isSameAs(first.caller());
    }

    @Test
    void aRootStandsUnderTheOutermostFrame() {
        Frame[] frames = {frame("leaf"), frame("caller"), frame("unused")};

        assertThat(new StackTable(10).intern(frames, 2, Frame.TRUNCATED).frames())
                .extracting(CallFrame::name)
                .containsExactly("leaf", "caller", "[truncated]");
    }

    @Test
    void aFullTableKeepsKnownStacksAndFoldsTheNewPartOfOthers() {
        StackTable table = new StackTable(8);
        Stack known = intern(table, "h", "g", "f", "e", "d", "c", "b", "a");

        assertThat(intern(table, "y", "x", "b", "a").frames())
                .extracting(CallFrame::name)
                .containsExactly("[too many stacks]", "b", "a");
        assertThat(intern(table, "h", "g", "f", "e", "d", "c", "b", "a")).isSameAs(known);
    }

    @Test
    void foldedStacksAddAnEighthAndOneLastResortAndKeepTrueCallers() {
        StackTable table = new StackTable(800);
        CallTree held = new CallTree();
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            String[] names =
                    Stream.generate(() -> "f" + random.nextInt(6)).limit(8).toArray(String[]::new);
            Stack stack = intern(table, names);
            held.add(stack, 1);

            List<String> kept = stack.frames().stream()
                    .filter(frame -> !frame.equals(StackTable.FOLDED))
                    .map(CallFrame::name)
                    .toList();
            assertThat(kept).isEqualTo(List.of(names).subList(names.length - kept.size(), names.length));
        }

        assertThat(held.nodes()).hasSizeBetween(900, 901);
    }

    private static Stack intern(StackTable table, String... innermostFirst) {
        Frame[] frames = Arrays.stream(innermostFirst).map(TestProfiles::frame).toArray(Frame[]::new);
        return table.intern(frames, frames.length, null);
    }
}
