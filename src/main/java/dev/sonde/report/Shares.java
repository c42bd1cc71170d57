package dev.sonde.report;

import dev.sonde.model.Event;
import dev.sonde.model.Frame;
import dev.sonde.model.Holder;
import dev.sonde.model.OwnCode;
import dev.sonde.model.ProfileData;
import dev.sonde.model.Stack;
import dev.sonde.model.Units;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Splits a profile's total among the program, the JIT, the collector and the rest. */
final class Shares {
    enum Part {
        PROGRAM("Program", List.of(), List.of()),
        JIT(
                "JIT",
                List.of("C1 Compiler", "C2 Compiler", "JVMCI", "JIT Compilation", "JIT Sampler", "JIT IProfiler"),
                List.of("CompileBroker::")),
        COLLECTOR(
                "collector",
                List.of(
                        "GC Thread",
                        "GC Worker",
                        "G1 ",
                        "ZWorker",
                        "ZDri",
                        "ZDirector",
                        "ZStat",
                        "ZUn",
                        "XWorker",
                        "XDri",
                        "Shenandoah",
                        "Concurrent Mark Helper"),
                List.of(
                        "[GC pause]",
                        "WorkerThread::run",
                        "ConcurrentGCThread::",
                        "VM_G1",
                        "VM_GC",
                        "VM_Gen",
                        "VM_Parallel",
                        "VM_Serial",
                        "VM_Z",
                        "VM_Shenandoah",
                        "MM_")),
        REST("rest", List.of(), List.of());

        private final String title;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
        private final List<String> threads;

        @SuppressWarnings("ImmutableEnumChecker")
        private final List<String> frames;

        Part(String title, List<String> threads, List<String> frames) {
            this.title = title;
            this.threads = threads;
            this.frames = frames;
        }
    }

    private final IdentityHashMap<Stack, Part> ofStack = new IdentityHashMap<>();
    private final Map<String, Part> ofThread = new HashMap<>();
    private final Map<Part, Long> weights = new EnumMap<>(Part.class);
    private final long total;

    Shares(ProfileData data) {
        total = data.total();
        Map<Frame, Part> ofFrame = new HashMap<>();
        for (Stack stack : data.stacks()) {
            Part outer = ofStack.getOrDefault(stack.caller(), Part.REST);
            Part own = ofFrame.computeIfAbsent(stack.frame(), Shares::of);
            ofStack.put(stack, outer == Part.JIT || outer == Part.COLLECTOR || own == Part.REST ? outer : own);
        }
        for (Event event : data.events()) {
            weights.merge(of(event), event.weight(), Long::sum);
        }
    }

    private static Part of(Frame frame) {
        if (!frame.className().isEmpty()
                || OwnCode.isSnippet(frame)
                || frame.name().equals("[virtual thread]")
                || frame.equals(Holder.UNKNOWN)) {
            return Part.PROGRAM;
        }
        for (Part part : Part.values()) {
            if (part.frames.stream().anyMatch(frame.name()::startsWith)) {
                return part;
            }
        }
        return Part.REST;
    }

    private static Part ofThread(String name) {
        for (Part part : Part.values()) {
            if (part.threads.stream().anyMatch(name::startsWith)) {
                return part;
            }
        }
        return Part.REST;
    }

    Part of(Event event) {
        Part part = ofStack.getOrDefault(event.stack(), Part.REST);
        return part != Part.REST ? part : ofThread.computeIfAbsent(event.threadName(), Shares::ofThread);
    }

    /** Such as {@code Program 82.0%, JIT 12.0%, collector 4.0%, rest 2.0%}. */
    String line() {
        StringJoiner line = new StringJoiner(", ");
        for (Part part : Part.values()) {
            line.add(part.title
                    + ' '
                    + Units.percent((double) weights.getOrDefault(part, 0L) / (double) Math.max(1, total)));
        }
        return line.toString();
    }
}
