package dev.sonde.instrument;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.codec.Formats;
import dev.sonde.model.Event;
import dev.sonde.model.NamePattern;
import dev.sonde.model.ProfileData;
import dev.sonde.model.TimedSpan;
import dev.sonde.sample.Metric;
import dev.sonde.testing.Jvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import workloads.Till;

@Tag("long")
class TimedMethodsIT {
    @TempDir
    Path folder;

    /** Runs a few hundred classes of a database. */
    public static final class Query {
        private Query() {}

        public static void main(String[] arguments) throws SQLException {
            try (Connection connection = DriverManager.getConnection("jdbc:h2:mem:");
                    ResultSet sum =
                            connection.createStatement().executeQuery("SELECT SUM(X) FROM SYSTEM_RANGE(1, 9)")) {
                System.out.print(sum.next() ? sum.getInt(1) : 0);
            }
        }
    }

    static ProfileData profile(Jvm.Result result, Metric metric) {
        return Formats.read(result.folder().resolve("out.html"), metric);
    }

    static Map<String, Long> counts(ProfileData data) {
        Map<String, Long> counts = new TreeMap<>();
        data.provenance().spans().durations().forEach((name, all) -> counts.put(name, all.count()));
        return counts;
    }

    static List<String> spansOf(Event event) {
        return event.origin().timedSpans().stream().map(TimedSpan::name).toList();
    }

    static List<Event> under(ProfileData data, String pattern) {
        NamePattern method = new NamePattern(pattern);
        return data.events().stream()
                .filter(event -> event.frames().stream().anyMatch(method::matches))
                .toList();
    }

    @Test
    void matchingMethodsBecomeSpansAndTheRestAreNamedWhileTheProgramDoesTheSame() throws IOException {
        String[] files = {
            generate("Old", Opcodes.V1_4, 0),
            generate("Large", Opcodes.V17, 0xFFFF - 2),
            generate("Future", 200, 0),
            generate("Sandboxed", Opcodes.V17, 0)
        };
        String spans = "Till.total+Till.recover+Till.refuse+Till.pay+Till.drawer+Tax.rate+Till.<init>+made.*"
                + "+HashMap.get+Agent.start+Till.missing+otel";
        Jvm.Result result = Jvm.of(Till.class, files)
                .agent("cpu:2ms,file=out.html,spans=" + spans)
                .run()
                .succeeded();
        ProfileData data = profile(result, Metric.CPU);

        assertThat(result.out())
                .contains("NullPointerException")
                .isEqualTo(Jvm.of(Till.class, files).run().succeeded().out());
        assertThat(counts(data))
                .isEqualTo(Map.of(
                        "Till.total", 2L,
                        "Till.recover", 1L,
                        "Till.refuse", 1L,
                        "Till.pay", 1L,
                        "Old.first", 1L,
                        "Old.second", 1L,
                        "Large.second", 1L));
        assertThat(under(data, "Inlined.spin"))
                .map(TimedMethodsIT::spansOf)
                .containsOnly(List.of("Till.pay"), List.of());
        assertThat(result.err())
                .contains(
                        "workloads.Till.drawer: native",
                        "workloads.Till$Tax.rate: abstract",
                        "workloads.Till.<init>: a constructor",
                        "made.Large.first: too large",
                        "made.Future.first, made.Future.second: its class file is too new",
                        "made.Sandboxed: its class loader hides",
                        "java.util.HashMap.get: part of the JDK",
                        "dev.sonde.agent.Agent.start: part of Sonde",
                        "spans=Till.missing matched no method",
                        "spans=otel found no span");
    }

    @Test
    void everyMethodOfARealLibraryStillPassesTheVerifier() {
        Jvm.Result result = Jvm.of(Query.class)
                .agent("cpu,file=out.html,spans=org.h2.*")
                .flags("-XX:TieredStopAtLevel=1")
                .run()
                .succeeded();

        assertThat(result.out()).isEqualTo("45");
        assertThat(counts(profile(result, Metric.CPU))).hasSizeGreaterThan(100).containsEntry("Driver.connect", 1L);
    }

    @Test
    void aRunWithoutSpansLoadsNothingOfThis() {
        Jvm.Result result = Jvm.of(Till.class)
                .agent("cpu,file=out.html")
                .flags("-verbose:class")
                .run()
                .succeeded();

        assertThat(result.out() + result.err())
                .containsPattern("sonde.agent.Agent")
                .doesNotContainPattern("sonde.instrument|sonde.agent.Trigger");
    }

    /** A class with the methods first and second. The first has so many bytes of padding. */
    private String generate(String name, int version, int padding) throws IOException {
        ClassWriter writer = new ClassWriter(0);
        writer.visit(version, Opcodes.ACC_PUBLIC, "made/" + name, null, "java/lang/Object", null);
        for (String method : List.of("first", "second")) {
            MethodVisitor code = writer.visitMethod(Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC, method, "()I", null, null);
            for (int i = 0; i < padding && method.equals("first"); i++) {
                code.visitInsn(Opcodes.NOP);
            }
            code.visitInsn(Opcodes.ICONST_1);
            code.visitInsn(Opcodes.IRETURN);
            code.visitMaxs(1, 0);
        }
        return Files.write(folder.resolve(name + ".class"), writer.toByteArray())
                .toString();
    }
}
