package dev.sonde.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import workloads.Stubs;

class ObservationTest {
    @Test
    void failedWalksOfTheWorkloadsThreadCountAgainstItAndOtherThreadsDoNotCount() {
        Observation observation = Observation.parse("", """
                [workload];workloads.Stubs.main;workloads.Stubs.copy 5
                [workload tid=7];workloads.Stubs.main 3
                [workload];workloads.Stubs.mainly 1
                [workload];[unknown] 1
                [workload helper];workloads.Stubs.main 100
                """, 10).workload();

        assertThat(observation.nanos()).isEqualTo(100);
        assertThat(observation.nanosUnder(Stubs.class, "main")).isEqualTo(80);
    }
}
