package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Forked;
import dev.sonde.testing.Jvm;
import dev.sonde.testing.Samples;
import dev.sonde.testing.Work;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What Sonde leaves undone until it is needed, and how it tells the rest. */
class OwnCostIT {
    /** Uses nothing of the JDK's that Sonde is to do without. */
    public static final class Plain {
        static volatile long sink;

        private Plain() {}

        public static void main(String[] arguments) {
            for (int i = 0; i < 20_000_000; i++) {
                sink = i;
            }
            new End();
        }
    }

    static final class End {}

    @Test
    void aShortProgramEndsBeforeAnySymbolIsReadAndItsPageNeedsLittleOfTheJdk() {
        Jvm.Result result = Jvm.of(Plain.class)
                .agent("cpu:1ms,file=out.html")
                .flags("-Xlog:class+load:file=classes.txt:none")
                .run()
                .succeeded();
        List<String> classes = result.file("classes.txt")
                .lines()
                .map(line -> line.substring(0, line.indexOf(' ')))
                .toList();

        assertThat(Profile.read(result.folder().resolve("out.html")).share("*Plain.main"))
                .isGreaterThan(0);
        assertThat(classes.subList(0, classes.indexOf(End.class.getName())))
                .doesNotContain("dev.sonde.symbols.Symbols", "dev.sonde.symbols.Kallsyms");
        assertThat(classes)
                .contains("dev.sonde.symbols.Symbols")
                .doesNotContain("java.lang.runtime.ObjectMethods", "java.time.format.DateTimeFormatter")
                .filteredOn(name -> name.matches("dev\\.sonde\\.(?!bindings).*\\$\\$Lambda.*"))
                .hasSizeLessThanOrEqualTo(4);
    }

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
