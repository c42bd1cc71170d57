package dev.sonde.safety;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The core's clocks and signal stacks, in states that a VM is in too briefly to be caught there. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64", disabledReason = "A harness is in x86-64 assembly")
class SignalsTest {
    private static String outputOf(String harness) throws IOException {
        Sources sources = new Sources();
        return sources.run(sources.program(harness, "-O1 -pthread")).succeeded().out();
    }

    @Test
    void aSignalLeavesTheMemoryUnderTheStackPointerAloneAndEndedThreadsStacksAreReused() throws IOException {
        assertThat(outputOf("signal_stacks.c")).matches("without=500 new=0 older=0 stacks=\\d{1,2}\n");
    }

    @Test
    void aRequestForTheStackOfAnEndedThreadLeavesNoDescriptor() throws IOException {
        assertThat(outputOf("ended_thread.c")).isEqualTo("start=0 left=0\n");
    }
}
