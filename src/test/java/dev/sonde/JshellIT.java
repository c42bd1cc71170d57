package dev.sonde;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Jvm;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class JshellIT {
    /** jshell gives its other JVM five seconds to start, which a busy machine may not keep. */
    private static final String REMOTE = "jdi:hostname(127.0.0.1),timeout(60000)";

    private static final String START = """
            import dev.sonde.*
            long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
            class Job { long run() { return twice(); } static long twice() { return fib(27) + fib(26); } }
            var loaded = dev.sonde.testing.Work.cpuNanos()
            var p = Sonde.profile(() -> dev.sonde.testing.Work.repeat(400, () -> new Job().run()))
            """;

    /** Only samples that were not walked whole could hold jshell's frames without a snippet's. */
    private static final String CHECK = """
            "fib " + (p.share("fib") > 0.5) + ", job " + (p.share("Job.twice") > 0.5)
            p.filter(sample -> sample.accuracy().name().equals("EXACT")).callTree().limit(10000).toString().lines().forEach(System.out::println)
            """;

    @Test
    void snippetsGoByTheirOwnNamesAndAProfileFitsTheEcho() {
        String out = jshell(REMOTE, START + CHECK + """
                p
                p.callers("fib")
                List.of(p)
                Object look(int depth) { int below = depth - 1;
                return depth == 0 ? Sonde.inspect(Thread.currentThread()) : look(below); }
                look(100)
                """);

        assertOwnNames(out);
        assertThat(out)
                .containsPattern("p ==> CPU profile: [^\n]*% in fib +\\.\\.\\. System.out.println for all\n")
                .containsPattern(
                        "p ==> CPU profile: [^\n]*\nProgram [^\n]*\n Share +Time +Own method[^\n]*\n[^\n]* fib[: ]")
                .containsPattern("==> Callers of fib: [^\n]*\n[^\n]*Caller\n[^\n]* Job.twice\n")
                .containsPattern("==> \\[CPU profile: [^\n]*% in fib]\n")
                .contains("\n  at look:2\n      depth = 0\n      below = -1\n  at look:2\n")
                .containsOnlyOnce(" ... ");
    }

    @Test
    @Tag("long")
    void aRedefinedMethodKeepsItsNameAndAResetStartsAfresh() {
        String out = jshell(REMOTE, START + """
                var open = Sonde.start(Settings.wall())
                long fib(int n) { long other = 0; return n < 2 ? n + other : fib(n - 1) + fib(n - 2); }
                p = Sonde.profile(() -> dev.sonde.testing.Work.repeat(400, () -> new Job().run()))
                "between snippets " + (open.snapshot().share("[jshell]") > 0)
                """ + CHECK + "/reset\n" + START + CHECK);

        assertOwnNames(out);
        assertThat(out).containsSubsequence("between snippets true", "fib true, job true", "fib true, job true");
    }

    @Test
    @Tag("long")
    void localExecutionLoadsSondeAgainAfterEachResetEvenWithARecorderLeftOpen() {
        String round = START + CHECK + "var open = Sonde.start()\nSystem.gc()\n/reset\n";
        String out = jshell("local", round.repeat(3));

        assertOwnNames(out);
        assertThat(out).containsSubsequence("fib true, job true", "fib true, job true", "fib true, job true");
    }

    private static void assertOwnNames(String out) {
        assertThat(out)
                .contains("fib true, job true", "%  <snippet>\n", " lambda$<snippet>\n", " Job.run\n")
                .doesNotContain("REPL", "JShell$", "do_it", "jdk.jshell", "reflect.Method.invoke")
                .doesNotContain("|  Error", "|  Exception");
    }

    private static String jshell(String execution, String typed) {
        Jvm.Result result = Jvm.bare("-m", "jdk.jshell/jdk.internal.jshell.tool.JShellToolProvider")
                .flags("-XX:TieredStopAtLevel=1", "-Djava.util.prefs.userRoot=.", "--add-modules=ALL-DEFAULT")
                .flags("--enable-native-access=ALL-UNNAMED")
                .with("-c", Jvm.jar() + ":" + Jvm.testClasses(), "--enable-native-access", "-C-g")
                .with("--execution", execution)
                .input(typed)
                .limit(Duration.ofMinutes(3))
                .run()
                .succeeded();
        assertThat(result.err()).doesNotContain("WARNING");
        return result.out();
    }
}
