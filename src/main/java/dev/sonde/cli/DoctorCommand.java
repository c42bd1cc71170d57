package dev.sonde.cli;

import dev.sonde.doctor.Diagnostics;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(
        name = "doctor",
        description = "Try what works on this JVM and kernel, and say how to get the rest.",
        customSynopsis = "sonde doctor",
        footer = "  /path/to/the/programs/java -jar sonde.jar doctor")
final class DoctorCommand implements Callable<Integer> {
    @Override
    public Integer call() {
        StandardOutput.println("%s on %s %s, %s %s on %s\n"
                .formatted(
                        new SondeCommand.Version().getVersion()[0],
                        System.getProperty("java.vm.name"),
                        System.getProperty("java.version"),
                        System.getProperty("os.name"),
                        System.getProperty("os.version"),
                        System.getProperty("os.arch")));
        return Diagnostics.run(AgentJar.origin(), StandardOutput::println) ? 0 : SondeCommand.FAILED;
    }
}
