package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.benchmark.OneDowncall;
import dev.sonde.sample.Trust;
import dev.sonde.testing.Classes;
import dev.sonde.testing.Forked;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What Sonde leaves undone until it is needed, and how it tells the rest. */
class OwnCostIT {
    /** Uses nothing of the JDK's that Sonde is to do without. */
    public static final class Plain {
        static long sink;

        private Plain() {}

        public static void main(String[] arguments) {
            for (long end = System.nanoTime() + 200_000_000; System.nanoTime() < end; ) {
                sink++;
            }
            new End();
        }
    }

    static final class End {}

    private static Jvm.Result logged(Jvm jvm) {
        return jvm.flags("-Xint", "-Xlog:class+load:file=classes.txt:none")
                .run()
                .succeeded();
    }

    private static List<String> classesOf(Jvm.Result result) {
        return result.file("classes.txt")
                .lines()
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList();
    }

    @Test
    void aShortProgramEndsBeforeAnySymbolIsReadAndItsPageNeedsLittleMoreOfTheJdkThanADowncall() throws IOException {
        Jvm.Result result = logged(Jvm.of(Plain.class).agent("cpu:2ms,file=out.html"));
        List<String> classes = new ArrayList<>(classesOf(result));
        List<String> floor = classesOf(logged(Jvm.of(Plain.class).flags(Classes.agentFlag(OneDowncall.class))));
        classes.removeIf(name -> name.startsWith("java.") && floor.contains(name));

        Profile profile = Profile.read(result.folder().resolve("out.html"));
        Trust trust = profile.trust();

        assertThat(profile.share("*Plain.main")).isGreaterThan(0.5);
        // A walk that fails calls the reader at once.
        if (trust.exact() == trust.samples()) {
            assertThat(classes.subList(0, classes.indexOf(End.class.getName())))
                    .doesNotContain("dev.sonde.symbols.Symbols", "dev.sonde.symbols.Kallsyms");
        }
        assertThat(classes)
                .contains("dev.sonde.symbols.Symbols")
                .doesNotContain("java.lang.runtime.ObjectMethods", "java.time.format.DateTimeFormatter")
                .filteredOn(name -> name.matches("dev\\.sonde\\.(?!bindings).*\\$\\$Lambda.*"))
                .hasSizeLessThanOrEqualTo(4);
    }

    @Tag("long")
    @Forked("-Xcomp -XX:CompileCommand=quiet -XX:CompileCommand=compileonly,dev.sonde.symbols.*::*")
    void theJitsWorkOnSondeIsToldAndIsInNoStack() {
        try (Recorder recorder = Sonde.start(Settings.cpu().interval(Duration.ofMillis(1)))) {
            Work.burn(100);
            recorder.snapshot();
            Profile profile = recorder.stop();

            assertThat(profile.share("*::compile_method") * (double) profile.total())
                    .isLessThan(Samples.compilingSonde(profile) / 10.0);
        }
    }
}
