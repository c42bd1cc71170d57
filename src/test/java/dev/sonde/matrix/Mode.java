package dev.sonde.matrix;

import dev.sonde.testing.AotCache;
import dev.sonde.testing.FurtherJvms;
import dev.sonde.testing.Jvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import workloads.Requests;

/** A JDK, and the flags of one of its collectors or ways of running. */
public record Mode(Path jdk, String name, List<String> flags) {
    private record Row(String flags, int firstJdk, int lastJdk, boolean corner) {}

    /** Stands for a cache that is trained on the program first. */
    private static final String AOT_CACHE = "-XX:AOTMode=on";

    private static final List<Row> HOTSPOT = List.of(
            new Row("-XX:+UseG1GC", 22, 99, false),
            new Row("-XX:+UseZGC", 22, 99, true),
            new Row("-XX:+UseZGC -XX:+ZGenerational", 22, 22, true),
            new Row("-XX:+UseZGC -XX:-ZGenerational", 23, 23, false),
            new Row("-XX:+UseSerialGC", 22, 99, false),
            new Row("-XX:+UseParallelGC", 22, 99, false),
            new Row("-XX:+UseShenandoahGC", 22, 99, true),
            new Row("-Xint", 22, 99, true),
            new Row("-XX:TieredStopAtLevel=1", 22, 99, true),
            new Row("-XX:+UnlockExperimentalVMOptions -XX:+UseCompactObjectHeaders", 24, 26, true),
            new Row("-XX:-UseCompactObjectHeaders", 27, 99, true),
            new Row("-XX:+UseShenandoahGC -XX:ShenandoahGCMode=generational", 25, 99, false),
            new Row(AOT_CACHE, 25, 99, true));

    private static final List<Row> OPENJ9 = List.of(
            new Row("-Xgcpolicy:gencon", 22, 99, false),
            new Row("-Xgcpolicy:balanced", 22, 99, true),
            new Row("-Xgcpolicy:gencon -Xgc:concurrentScavenge", 22, 99, true),
            new Row("-Xrs", 22, 99, true));

    /**
     * OpenJ9 would dump its heap whenever that is full, and go on failing allocations after it. And 0.51 crashes, with no profiler in it, when virtual threads
     * give up their carriers at contended monitors.
     */
    private static final String OPENJ9_ALWAYS = " -Xdump:none -Xdisableexcessivegc -XX:-YieldPinnedVirtualThreads";

    /** Those that this JDK has, its default first. The corners differ most from that. */
    public static List<Mode> of(Path jdk, boolean cornersOnly) throws IOException {
        boolean openJ9 = FurtherJvms.isOpenJ9(jdk);
        int version = Integer.parseInt(
                Files.readString(jdk.resolve("release")).replaceAll("(?s).*JAVA_(RUNTIME_)?VERSION=\"(\\d+).*", "$2"));
        List<Mode> modes = new ArrayList<>();
        for (Row row : openJ9 ? OPENJ9 : HOTSPOT) {
            if (version >= row.firstJdk && version <= row.lastJdk && (row.corner || !cornersOnly)) {
                String name = (openJ9 ? "OpenJ9 " : "") + version + " " + row.flags;
                modes.add(new Mode(jdk, name, List.of((row.flags + (openJ9 ? OPENJ9_ALWAYS : "")).split(" ", -1))));
            }
        }
        return modes;
    }

    /** A JVM in this mode that runs a main class. */
    public Jvm jvm(Class<?> main, String... arguments) {
        if (!flags.contains(AOT_CACHE)) {
            return Jvm.of(main, arguments).jdk(jdk).flags(flags.toArray(String[]::new));
        }
        String jars = Jvm.classPath()
                .replace(Jvm.testClasses().toString(), AotCache.testJar().toString());
        String path = Stream.of(jars.split(File.pathSeparator, -1))
                .filter(entry -> entry.endsWith(".jar"))
                .collect(Collectors.joining(File.pathSeparator));
        Function<String, Jvm> running = program -> Jvm.bare("-cp", path, program)
                .flags("--enable-native-access=ALL-UNNAMED", "-Xmx256m")
                .jdk(jdk);
        List<String> cached =
                AotCache.train(running.apply(Requests.class.getName()).with("0.2"));
        return running.apply(main.getName()).with(arguments).flags(cached.toArray(String[]::new));
    }

    /** Some builds leave out a collector. */
    public boolean isBuiltIn() {
        return flags.contains(AOT_CACHE)
                || Jvm.bare("-version")
                                .jdk(jdk)
                                .flags(flags.toArray(String[]::new))
                                .run()
                                .exitCode()
                        == 0;
    }
}
