package dev.sonde.command;

import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Metric;
import dev.sonde.store.Dataset;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

@Command(
        name = "doctor",
        description = "Try what works on this JVM and kernel, and say how to get the rest.",
        customSynopsis = "sonde doctor",
        footer = "  /path/to/the/programs/java -jar sonde.jar doctor")
final class DoctorCommand implements Callable<Integer> {
    private static final String PERF_CURE =
            "Cure: 'sysctl kernel.perf_event_paranoid=1', and in a container allow perf_event_open.";

    private final Map<Metric, Dataset> profiles = new EnumMap<>(Metric.class);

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
        print(Finding.of("native access", DoctorCommand::nativeAccess));
        for (Metric metric : Metric.values()) {
            print(Finding.of(metric.toString(), () -> sample(metric)));
        }
        Dataset cpu = profiles.get(Metric.CPU);
        print(Finding.of("perf", () -> perf(sampled(cpu))));
        print(Finding.of("kernel symbols", () -> kernelSymbols(sampled(cpu))));
        Patient.examine().forEach(DoctorCommand::print);
        return cpu == null ? SondeCommand.FAILED : 0;
    }

    private static void print(Finding finding) {
        StandardOutput.println(finding.toString());
    }

    private static String nativeAccess() {
        Module own = DoctorCommand.class.getModule();
        String flag = "--enable-native-access=" + (own.isNamed() ? own.getName() : "ALL-UNNAMED");
        try {
            var _ = MemorySegment.NULL.reinterpret(0);
        } catch (IllegalCallerException e) {
            throw new IllegalStateException("It is denied. Cure: start the JVM with " + flag + '.', e);
        }
        return "A program that uses Sonde as a library or agent should have " + flag + '.';
    }

    private String sample(Metric metric) {
        Dataset data = Exercise.record(metric);
        profiles.put(metric, data);
        return (data.trust().samples() + " samples, " + data.trust().exact() + " exact. "
                        + (metric == Metric.CPU ? note(data, "Engine:") : ""))
                .strip();
    }

    private static Dataset sampled(@Nullable Dataset cpu) {
        if (cpu == null) {
            throw new IllegalStateException("It needs cpu.");
        }
        return cpu;
    }

    private static String perf(Dataset cpu) {
        String clock = note(cpu, "Clock:");
        if (!clock.contains("by perf_event_open")) {
            throw new IllegalStateException(clock);
        }
        return clock;
    }

    private static String kernelSymbols(Dataset cpu) {
        List<String> names = cpu.events().stream()
                .flatMap(event -> event.frames().stream())
                .filter(frame -> frame.kind() == CallFrame.Kind.KERNEL)
                .map(CallFrame::name)
                .toList();
        if (names.isEmpty()) {
            throw new IllegalStateException("No sample reached into the kernel. " + PERF_CURE);
        }
        return names.stream()
                .filter(name -> !name.startsWith("["))
                .findFirst()
                .map(name -> "Kernel frames have names, such as " + name + '.')
                .orElseThrow(() -> new IllegalStateException(
                        "The kernel hides its addresses. Cure: 'sysctl kernel.kptr_restrict=0'."));
    }

    private static String note(Dataset data, String start) {
        return data.provenance().notes().stream()
                .filter(note -> note.startsWith(start))
                .findFirst()
                .orElse("");
    }
}
