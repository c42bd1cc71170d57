package dev.sonde.cli;

import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import workloads.Inlined;

/** A program that works for a moment, and then ends in the way that its first argument names. */
public final class Guest {
    static final String WORK = "workloads.Inlined.spin";

    private Guest() {}

    /** Its JVM as a user would start it: nothing of Sonde's is on the command line. */
    static Jvm jvm(String... arguments) {
        return Jvm.bare("-cp", Jvm.testClasses().toString(), Guest.class.getName())
                .with(arguments);
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Inlined.spin(0.3);
        System.out.println("worked");
        switch (arguments[0]) {
            case "return" -> {}
            case "exit" -> System.exit(7);
            case "halt" -> Runtime.getRuntime().halt(9);
            case "throw" -> throw new IllegalStateException("the guest's own failure");
            case "wait" -> Thread.sleep(Long.MAX_VALUE);
            case "echo" -> {
                System.in.transferTo(System.out);
                System.err.println(List.of(arguments));
            }
            case "flags" ->
                System.out.println(ManagementFactory.getRuntimeMXBean().getInputArguments());
            case "redirect" -> System.setErr(System.out);
            case "delete" -> Files.delete(Path.of(arguments[1]));
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }
}
