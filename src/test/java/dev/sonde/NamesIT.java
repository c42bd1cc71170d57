package dev.sonde;

import static dev.sonde.testing.Samples.FAST;
import static dev.sonde.testing.Samples.holds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.sample.CallFrame;
import dev.sonde.sample.Sample;
import dev.sonde.testing.Classes;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Forking;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.lang.instrument.ClassDefinition;
import java.lang.instrument.Instrumentation;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

public class NamesIT {
    private static Instrumentation instrumentation;

    /** A template: tests rewrite the digits in its names. */
    public static final class Class0000 implements Runnable {
        @Override
        public void run() {
            method0000();
        }

        private static void method0000() {
            Work.burn(3);
        }
    }

    private static byte[] rewritten(String from, String to) throws IOException {
        return Classes.rewritten(Class0000.class, from, to);
    }

    private static List<CallFrame> templateFrames(Sample sample) {
        return sample.frames().stream()
                .filter(frame -> frame.className().contains("NamesIT$Class"))
                .toList();
    }

    /** Runs 100 classes of one shape in turn, each unloaded before the next, and says which ran when. */
    private static NavigableMap<Instant, String> runAndUnload() throws Exception {
        TreeMap<Instant, String> turns = new TreeMap<>();
        for (int i = 1001; i <= 1100; i++) {
            turns.put(Instant.now(), Integer.toString(i));
            Classes.disposable(rewritten("0000", Integer.toString(i))).run();
            System.gc();
        }
        assertThat(ManagementFactory.getClassLoadingMXBean().getUnloadedClassCount())
                .isGreaterThan(90);
        return turns;
    }

    @Forked("-XX:+UseSerialGC")
    void namesSurviveTheUnloadingOfTheirClassAndTheReuseOfItsMemory() throws Exception {
        assertNamesSurviveUnloading(_ -> true);
    }

    static void assertNamesSurviveUnloading(Predicate<Sample> checked) throws Exception {
        Recorder recorder = Sonde.start(FAST.thisTask());
        NavigableMap<Instant, String> turns = runAndUnload();
        Profile profile = recorder.stop().filter(checked.and(sample -> holds(sample, "burn")));

        assertThat(profile.samples()).hasSizeGreaterThan(50).allSatisfy(sample -> {
            // A sample's time and Instant.now() come from different clocks, which agree to far less than a turn.
            String turn = turns.floorEntry(sample.time().plusNanos(300_000)).getValue();
            assertThat(templateFrames(sample).getFirst().name())
                    .isEqualTo("dev.sonde.NamesIT$Class" + turn + ".method" + turn);
        });
    }

    @Tag("long")
    @Forked("-XX:+UseSerialGC")
    void aStaleMethodIdOfAsyncGetCallTraceGivesANamedFrameAndNoCrash() throws Exception {
        Recorder recorder = Sonde.start(Settings.parse("cpu:200us,scope=task,engine=asgct"));
        runAndUnload();
        Profile profile = recorder.stop().filter(sample -> holds(sample, "burn"));

        assertThat(profile.share("NamesIT.Class*") + profile.share("[unknown method]"))
                .isGreaterThan(0.99);
    }

    public static void premain(String options, Instrumentation given) {
        instrumentation = given;
    }

    @Tag("long")
    @Test
    void namesSurviveRedefinition() throws IOException {
        Forking.run(Forking.jvm(getClass(), "redefineWhileSampling", Classes.agentFlag(getClass())));
    }

    void redefineWhileSampling() throws Exception {
        Profile profile = Sonde.profile(FAST, () -> {
            for (int i = 0; i < 60; i++) {
                new Class0000().run();
                String source = i % 2 == 0 ? "NamesXY.java" : "NamesIT.java";
                instrumentation.redefineClasses(
                        new ClassDefinition(Class0000.class, rewritten("NamesIT.java", source)));
                System.gc();
            }
        });

        assertThat(profile.samples().filter(sample -> holds(sample, "burn")))
                .hasSizeGreaterThan(30)
                .allSatisfy(sample -> assertThat(templateFrames(sample))
                        .allMatch(frame -> frame.line() > 0)
                        .map(CallFrame::methodName)
                        .containsExactly("method0000", "run"));
    }

    @SuppressWarnings("UnicodeInCode") // the VM writes such a name in an encoding of its own
    private static void größe𝒳() {
        Work.burn(100);
    }

    @Forked
    @SuppressWarnings("UnicodeInCode")
    void lambdasAndProxiesHaveNamesWithoutAddressesOrCounters() {
        Runnable proxy = (Runnable) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {Runnable.class}, (self, method, arguments) -> {
                    größe𝒳();
                    return null;
                });

        Profile profile = Sonde.profile(FAST, proxy::run);

        assertThat(profile.samples().flatMap(sample -> sample.frames().stream()).map(CallFrame::name))
                .contains("jdk.proxy.$Proxy.run", "dev.sonde.NamesIT$$Lambda.invoke", "dev.sonde.NamesIT.größe𝒳")
                .noneMatch(name -> name.matches(".*(Lambda|MH).*0x.*"));
    }
}
