package dev.sonde.safety;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Jvm;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real ring.c, against a reader in C that does what core.Ring does. */
@Tag("long")
class RingTest {
    private static final String[] TWO_WRITERS = {"24,12,24", "20,32"};

    @Test
    void everyInterleavingDeliversEachRecordWholeOnceAndInOrder() throws IOException {
        Sources sources = new Sources();
        String model = sources.program("ring_model.c", "-O2");

        assertThat(sources.run(model, TWO_WRITERS[0], TWO_WRITERS[1])
                        .succeeded()
                        .out())
                .matches("\\d{4,} states\n");
        assertThat(sources.run(model, "24", "12", "32").succeeded().out()).matches("\\d{4,} states\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ring.c              | if (padding != 0) {              | if (false) {            | waits for ever
            ring.c              | head + padding + size - tail     | head + size - tail      | lapped the tail
            ring.c              | while (!__atomic_compare         | while (0 & !__atomic_compare | FAULT: a record
            test/ring_parties.h | i < size / 8; i++) PLAIN_STORE   | i < 1; i++) PLAIN_STORE | FAULT
            """)
    void theModelFindsASeededFault(String file, String right, String wrong, String fault) throws IOException {
        Sources sources = new Sources().replace(file, right, wrong);

        assertThat(sources.run(sources.program("ring_model.c", "-O0"), TWO_WRITERS[0], TWO_WRITERS[1])
                        .out())
                .contains(fault);
    }

    @Test
    void threadSanitizerFindsNoRaceAmongEightWritersAndTheReader() throws IOException {
        assertThat(sanitized(new Sources()).succeeded().out()).startsWith("16000 records");
    }

    @Test
    void threadSanitizerFindsACommitThatDoesNotRelease() throws IOException {
        Sources sources = new Sources().replace("base.h", "value, __ATOMIC_RELEASE", "value, __ATOMIC_RELAXED");

        assertThat(sanitized(sources).err()).contains("ThreadSanitizer: data race", "ring_commit");
    }

    /** Older runtimes of ThreadSanitizer cannot start where the kernel spreads mappings widely. */
    private static Jvm.Result sanitized(Sources sources) {
        String program = sources.program("ring_threads.c", "-O1 -g -fsanitize=thread -pthread");
        return sources.run("setarch", "-R", "true").exitCode() == 0
                ? sources.run("setarch", "-R", program)
                : sources.run(program);
    }
}
