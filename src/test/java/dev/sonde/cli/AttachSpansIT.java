package dev.sonde.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Fork;
import dev.sonde.testing.Jvm;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("long")
class AttachSpansIT {
    @Test
    void attachTimesLoadedMethodsAndRestoresThem() throws IOException {
        try (Host host = new Host(Host.plain())) {
            Jvm.Result first = Host.sonde(
                            "attach", "-e", "spans=Resident.serve+Resident.gone", "-d", "2s", "--spans", host.pid())
                    .run()
                    .succeeded();
            assertThat(first.out()).contains("s  Resident.serve", "spans=Resident.gone matched no method");

            // A method that had kept its calls of the hook would be timed again now.
            try (Fork top = Host.sonde("top", "-e", "wall,spans=Resident.allocate", "-d", "1m", "--spans", host.pid())
                    .start()) {
                top.awaitOutput("  Resident.allocate");
                host.endsUndisturbed();
                assertThat(top.await().succeeded().out()).doesNotContain("Resident.serve");
            }
        }
    }
}
