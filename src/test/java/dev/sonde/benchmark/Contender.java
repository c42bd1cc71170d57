package dev.sonde.benchmark;

import dev.sonde.testing.Classes;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Native;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;

/** What a JVM may be given, to compare what each costs the whole process. The profilers save their usual file. */
enum Contender {
    NOTHING,
    SONDE,
    ASYNC_PROFILER,
    JFR,
    EMPTY_HANDLER,
    ONE_DOWNCALL;

    private static final Path EMPTY_LIBRARY = Native.compile(Scratch.read(Path.of("src/test/c/empty_handler.c")));
    private static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

    Jvm addTo(Jvm jvm, Duration interval) {
        String every = interval.toNanos() / 1000 + "us";
        return switch (this) {
            case NOTHING -> jvm;
            case SONDE -> jvm.flags(NATIVE_ACCESS).agent("cpu,file=out.html,interval=" + every);
            case ASYNC_PROFILER ->
                jvm.flags("-agentpath:" + Profiler.PEER_LIBRARY + "=start,quiet,event=cpu,file=out.html,interval="
                        + every);
            case JFR ->
                jvm.flags("-XX:StartFlightRecording:filename=out.jfr,settings=none,+jdk.CPUTimeSample#enabled=true,"
                        + "+jdk.CPUTimeSample#stackTrace=true,+jdk.CPUTimeSample#throttle=" + every);
            case EMPTY_HANDLER -> jvm.flags("-agentpath:" + EMPTY_LIBRARY + '=' + interval.toNanos());
            case ONE_DOWNCALL -> jvm.flags(NATIVE_ACCESS, oneDowncall());
        };
    }

    private static String oneDowncall() {
        try {
            return Classes.agentFlag(OneDowncall.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
