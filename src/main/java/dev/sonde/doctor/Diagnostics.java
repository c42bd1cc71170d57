package dev.sonde.doctor;

import dev.sonde.core.Ability;
import dev.sonde.core.PerfEvents;
import dev.sonde.model.Metrics;
import dev.sonde.model.ProfileData;
import dev.sonde.recording.Recordings;
import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Metric;
import dev.sonde.vm.Abilities;
import dev.sonde.vm.Vm;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tries each feature on this JVM and kernel. */
public final class Diagnostics {
    private static final String PERF_CURE =
            "Fix: 'sysctl kernel.perf_event_paranoid=1', and in a container allow perf_event_open.";

    private Diagnostics() {}

    /**
     * Reports a line for each feature, and tells whether at least CPU time can be sampled.
     *
     * @param sonde this jar
     */
    public static boolean run(Path sonde, Consumer<String> lines) {
        Consumer<CheckResult> report = finding -> lines.accept(finding.toString());
        report.accept(CheckResult.of("native access", Diagnostics::nativeAccess));
        Map<Metric, ProfileData> profiles = new EnumMap<>(Metric.class);
        for (Metric metric : Metric.values()) {
            if (!Metrics.isCounter(metric) || metric == Metric.PAGE_FAULTS) {
                report.accept(CheckResult.of(
                        metric.toString(), () -> describe(profiles.computeIfAbsent(metric, TestWorkload::record))));
            }
        }
        report.accept(CheckResult.of("counters", () -> counters(profiles.containsKey(Metric.PAGE_FAULTS))));
        report.accept(CheckResult.of("virtual stacks", TestWorkload::recordVirtualThread));
        ProfileData cpu = profiles.get(Metric.CPU);
        report.accept(CheckResult.of("perf", () -> perf(sampled(cpu))));
        report.accept(CheckResult.of("kernel symbols", () -> kernelSymbols(sampled(cpu))));
        abilities().forEach(report);
        ChildJvm.examine(sonde).forEach(report);
        return cpu != null;
    }

    /** A line for each ability of Sonde's own walker, where that serves. */
    private static List<CheckResult> abilities() {
        Abilities abilities = Recordings.abilities().orElse(null);
        if (abilities == null) {
            return List.of();
        }
        List<CheckResult> findings = new ArrayList<>();
        for (Ability ability : Ability.values()) {
            String reason = abilities.whyNot(ability);
            String detail = reason == null ? "" : "It is off, because " + reason + ". " + ability.consequence() + '.';
            findings.add(new CheckResult(ability.toString(), reason == null, detail));
        }
        return findings;
    }

    private static String nativeAccess() {
        Module own = Diagnostics.class.getModule();
        String flag = "--enable-native-access=" + (own.isNamed() ? own.getName() : "ALL-UNNAMED");
        try {
            var _ = MemorySegment.NULL.reinterpret(0);
        } catch (IllegalCallerException e) {
            throw new IllegalStateException("It is denied. Fix: start the JVM with " + flag + '.', e);
        }
        return "A program that uses Sonde as a library or agent should have " + flag + '.';
    }

    private static String counters(boolean isAnySampled) {
        if (!isAnySampled) {
            throw new IllegalStateException("It needs page-faults.");
        }
        List<String> available = new ArrayList<>();
        String missing = "";
        for (Metric metric : Metric.values()) {
            String obstacle = Metrics.isCounter(metric) ? PerfEvents.obstacleTo(metric) : "";
            if (obstacle == null) {
                available.add(metric.toString());
            } else if (missing.isEmpty() && !obstacle.isEmpty()) {
                missing = " As for " + metric + ", " + obstacle + '.';
            }
        }
        return "Available: " + String.join(", ", available) + '.' + missing;
    }

    private static String describe(ProfileData data) {
        String counts = data.trust().samples() + " samples, " + data.trust().exact() + " exact.";
        return data.metric() == Metric.CPU ? counts + ' ' + note(data, "Engine:") : counts;
    }

    private static ProfileData sampled(@Nullable ProfileData cpu) {
        if (cpu == null) {
            throw new IllegalStateException("It needs cpu.");
        }
        return cpu;
    }

    private static String perf(ProfileData cpu) {
        String clock = note(cpu, "Clock:");
        if (!clock.contains("by perf_event_open")) {
            throw new IllegalStateException(
                    note(cpu, "Engine:").contains("portable") ? "Only the native core uses it." : clock);
        }
        return clock;
    }

    private static String kernelSymbols(ProfileData cpu) {
        List<String> names = cpu.events().stream()
                .flatMap(event -> event.frames().stream())
                .filter(frame -> frame.kind() == CallFrame.Kind.KERNEL)
                .map(CallFrame::name)
                .toList();
        if (names.isEmpty() && !Vm.running().seesKernelFrames()) {
            throw new IllegalStateException("Samples reach into the kernel only on HotSpot.");
        }
        if (names.isEmpty() && note(cpu, "Engine:").contains("portable")) {
            throw new IllegalStateException("Only the native core sees the kernel.");
        }
        if (names.isEmpty() && !note(cpu, "Engine:").startsWith("Engine: Sonde's own walker")) {
            throw new IllegalStateException("Only Sonde's own walker sees the kernel. " + note(cpu, "Engine:"));
        }
        if (names.isEmpty()) {
            throw new IllegalStateException("No sample reached into the kernel. " + PERF_CURE);
        }
        return names.stream()
                .filter(name -> !name.startsWith("["))
                .findFirst()
                .map(name -> "Kernel frames have names, such as " + name + '.')
                .orElseThrow(() -> new IllegalStateException(
                        "The kernel hides its addresses. Fix: 'sysctl kernel.kptr_restrict=0'."));
    }

    private static String note(ProfileData data, String start) {
        return data.provenance().notes().stream()
                .filter(note -> note.startsWith(start))
                .findFirst()
                .orElse("");
    }
}
