package dev.sonde.model;

import static dev.sonde.model.TestProfiles.frame;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamePatternTest {
    @ParameterizedTest
    @CsvSource({
        "Parser.parse, com.acme.Parser.parse, true",
        "parse, com.acme.Parser.parse, true",
        "com.acme.Parser.parse, com.acme.Parser.parse, true",
        "Parser.parse, com.acme.JsonParser.parse, false",
        "Parser.parse, com.acme.Parser.parseAll, false",
        "acme, com.acme.Parser.parse, false",
        "Thread::run, JavaThread::run, false",
        "JavaThread.run, JavaThread::run, true",
        "[truncated], [truncated], true"
    })
    void wholePartsMatchFromTheRight(String pattern, String name, boolean matches) {
        assertThat(new NamePattern(pattern).matches(frame(name))).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({
        "Parser, com.acme.Parser.parse, true",
        "Parser, com.acme.JsonParser.parse, false",
        "Map.Entry, java.util.Map$Entry.getKey, true",
        "Map$Entry.getKey, java.util.Map$Entry.getKey, true",
        "Entry.getKey, java.util.Map$Entry.getKey, true"
    })
    void aClassMatchesItsMethodsAndADollarIsADot(String pattern, String name, boolean matches) {
        assertThat(new NamePattern(pattern).matches(frame(name))).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({
        "Parser.parse, com.acme.Parser.lambda$parse$0, true",
        "Parser.parse, com.acme.Parser.lambda$parse$5f3a9c1e$1, true",
        "Parser.<init>, com.acme.Parser.lambda$new$2, true",
        "Parser.<clinit>, com.acme.Parser.lambda$static$0, true",
        "Parser.parse, com.acme.Parser.lambda$parseAll$0, false"
    })
    void aMethodMatchesTheLambdasInsideIt(String pattern, String name, boolean matches) {
        assertThat(new NamePattern(pattern).matches(frame(name))).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({
        "*, malloc, true",
        "com.acme.*, com.acme.io.Parser.parse, true",
        "*Parser.parse*, com.acme.JsonParser.parseAll, true",
        "com.*.parse, com.acme.Parser.parse, true",
        "com.acme.*, org.telecom.acme.Parser.parse, false",
        "ab*ba, aba, false"
    })
    void aStarMatchesAnything(String pattern, String name, boolean matches) {
        assertThat(new NamePattern(pattern).matches(frame(name))).isEqualTo(matches);
    }

    @Test
    void aBlankPatternIsRefusedWithAnExample() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> new NamePattern(" "))
                .withMessageContaining("Parser.parse");
    }
}
