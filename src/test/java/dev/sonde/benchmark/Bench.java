package dev.sonde.benchmark;

import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command behind {@code bin/bench}. To add a figure, add it to {@link Name}. */
@Command(name = "bin/bench", description = "Measures Sonde and async-profiler in turns.", sortOptions = false)
public final class Bench implements Runnable {
    private enum Name {
        SHORT,
        SAMPLE,
        PEAK,
        COMPILERS,
        SPLIT,
        STUBS,
        COMPILE,
        DATABASE,
        INLINED,
        LATE,
        NATIVE,
        BRIEF,
        REQUESTS,
        SLEEPERS,
        LABELS,
        SPANS,
        ALLOC,
        LIVE,
        LOCK,
        GARBAGE,
        MALLOC,
        PORTABLE,
        JFR,
        TESTS,
        CONVERT,
        ATTACH,
        PAGE,
        YIELDS,
        STOLEN,
        OVERHEAD,
        START,
        THOUSANDS,
        MEMORY,
        WINDOW;

        Figure figure() {
            return switch (this) {
                case SHORT -> ProcessCost::shortProgram;
                case SAMPLE -> ProcessCost::sample;
                case PEAK -> ProcessCost::peak;
                case COMPILERS -> ProcessCost::compilers;
                case SPLIT -> new SplitAccuracy();
                case STUBS -> ShareUnder.stubs();
                case COMPILE -> ShareUnder.compile();
                case INLINED -> ShareUnder.inlined();
                case DATABASE -> ShareUnder.database();
                case LATE -> new LateInlining();
                case NATIVE -> new NativeStacks();
                case BRIEF -> new BriefThreads();
                case REQUESTS -> new VirtualStacks();
                case SLEEPERS -> VirtualStacks::sleepers;
                case SPANS -> new SpanFigures();
                case LABELS -> new LabelFigures();
                case TESTS -> new SuiteCost();
                case YIELDS -> new YieldCost();
                case STOLEN -> new SampleCost();
                case OVERHEAD -> new TotalCost();
                case START -> StartFigures::starts;
                case THOUSANDS -> StartFigures::thousands;
                case JFR -> new FlightRecorderFigures();
                case ALLOC -> EventFigures::allocation;
                case LIVE -> EventFigures::live;
                case LOCK -> EventFigures::locks;
                case GARBAGE -> EventFigures::allocationCost;
                case MALLOC -> new MallocCost();
                case CONVERT -> new Conversions();
                case ATTACH -> new AttachTime();
                case PAGE -> new PageFigures();
                case PORTABLE -> new PortableFigures();
                case MEMORY -> new HeldMemory();
                case WINDOW -> new WindowMemory();
            };
        }
    }

    @Parameters(paramLabel = "NAME", description = "Any of ${COMPLETION-CANDIDATES}, in any case (default: all).")
    private List<Name> names = List.of();

    @Mixin
    private Lab lab = new Lab();

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public void run() {
        System.out.println(lab.describe() + "\n\n" + Row.HEADING);
        for (Name name : names.isEmpty() ? List.of(Name.values()) : names) {
            name.figure().measure(lab).forEach(System.out::println);
        }
    }
}
