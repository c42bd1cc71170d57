package dev.sonde.inspect;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import org.junit.jupiter.api.Test;

class ValuesTest {
    private enum Loud {
        ONE {
            @Override
            public String toString() {
                throw new AssertionError();
            }
        }
    }

    private static final class Touchy {
        @Override
        public boolean equals(Object other) {
            throw new AssertionError();
        }

        @Override
        public int hashCode() {
            throw new AssertionError();
        }

        @Override
        public String toString() {
            throw new AssertionError();
        }
    }

    @Test
    void theProgramsMethodsAreNotCalled() {
        Touchy touchy = new Touchy();

        assertThat(Values.object(new Object[] {touchy, Loud.ONE}))
                .isEqualTo("[%s@%x, ONE]".formatted(Touchy.class.getName(), System.identityHashCode(touchy)));
    }

    @Test
    void boxesAndClassesAreWrittenOutButNotOtherNumbers() {
        assertThat(Values.object(new Object[] {null, 1L, 2.5f, true, '\'', String[].class}))
                .isEqualTo("[null, 1, 2.5, true, '\\'', java.lang.String[].class]");
        assertThat(Values.object(BigDecimal.ONE)).startsWith("java.math.BigDecimal@");
    }

    @Test
    void aStringStaysOnOneLineAndCannotSteerATerminal() {
        assertThat(Values.object("a\"\\\n" + (char) 27 + (char) 0x202e + "😀"))
                .isEqualTo("\"a\\\"\\\\\\n\\u001b\\u202e😀\"");
    }

    @Test
    void aLongStringIsCutBetweenCharacters() {
        assertThat(Values.object("x".repeat(199) + "😀")).isEqualTo('"' + "x".repeat(199) + "\"... (201 chars)");
    }

    @Test
    void aLongOrNestedArrayShowsItsLength() {
        Object[] cycle = new Object[1];
        cycle[0] = cycle;

        assertThat(Values.object(new byte[17])).startsWith("byte[17]@");
        assertThat(Values.object(cycle)).startsWith("[java.lang.Object[1]@");
    }

    @Test
    void aLambdasClassHasNoAddress() {
        Runnable lambda = () -> {};

        assertThat(Values.object(lambda)).startsWith(ValuesTest.class.getName() + "$$Lambda@");
    }
}
