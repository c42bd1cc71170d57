package dev.sonde.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.bindings.sonde_h;
import dev.sonde.testing.Native;
import java.io.IOException;
import java.lang.foreign.GroupLayout;
import java.lang.foreign.MemoryLayout;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** If one of these fails, run {@code bin/bindings}. */
class BindingsTest {
    private static final Path HEADER = Path.of("native-core/sonde.h").toAbsolutePath();

    private static List<String> declared(String pattern) throws IOException {
        String code = Files.readString(HEADER).replaceAll("//.*", "");
        return Pattern.compile(pattern)
                .matcher(code)
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<Method> bound(String pattern) {
        return Arrays.stream(sonde_h.class.getMethods())
                .filter(method -> method.getName().matches(pattern))
                .toList();
    }

    private static List<String> boundStructs() throws IOException {
        try (Stream<Path> files = Files.list(Path.of("bindings/dev/sonde/bindings"))) {
            return files.map(file -> file.getFileName().toString().replace(".java", ""))
                    .filter(name -> !name.equals("sonde_h"))
                    .toList();
        }
    }

    private static GroupLayout layout(String struct) throws ReflectiveOperationException {
        return (GroupLayout) Class.forName("dev.sonde.bindings." + struct)
                .getMethod("layout")
                .invoke(null);
    }

    @Test
    void theBindingsHoldAllThatTheHeaderDeclaresAndNoMore() throws Exception {
        assertThat(bound("sonde_\\w+").stream().map(Method::getName))
                .containsExactlyInAnyOrderElementsOf(declared("(sonde_\\w+)\\("));
        assertThat(bound("SONDE_\\w+").stream().map(Method::getName))
                .containsExactlyInAnyOrderElementsOf(declared("(SONDE_\\w+) ="));
        assertThat(boundStructs()).containsExactlyInAnyOrderElementsOf(declared("typedef struct (\\w+)"));
        for (String struct : boundStructs()) {
            String body = declared("struct " + struct + " \\{([^}]*)}").getFirst();
            assertThat(layout(struct).memberLayouts().stream().flatMap(field -> field.name().stream()))
                    .hasSize(body.split("[;,]", -1).length - 1);
        }
    }

    @Test
    @EnabledOnOs(value = OS.LINUX, disabledReason = "It is about the native core")
    void theCompilerAgreesWithEveryOffsetSizeValueAndSignature() throws Exception {
        StringBuilder c = new StringBuilder("#include <stddef.h>\n#include \"" + HEADER + "\"\n");
        c.append("#define CHECK(fact) _Static_assert(fact, #fact);\n");
        for (String struct : boundStructs()) {
            c.append(
                    "CHECK(sizeof(%s) == %d)%n".formatted(struct, layout(struct).byteSize()));
            long offset = 0;
            for (MemoryLayout field : layout(struct).memberLayouts()) {
                if (field.name().isPresent()) {
                    c.append("CHECK(offsetof(%1$s, %2$s) == %3$d && sizeof(((%1$s *)0)->%2$s) == %4$d)%n"
                            .formatted(struct, field.name().get(), offset, field.byteSize()));
                }
                offset += field.byteSize();
            }
        }
        for (Method constant : bound("SONDE_\\w+")) {
            c.append("CHECK(%s == %s)%n".formatted(constant.getName(), constant.invoke(null)));
        }
        for (Method function : bound("sonde_\\w+")) {
            assertThat(function.getReturnType()).isEqualTo(long.class);
            assertThat(function.getParameterTypes()).containsExactly(long.class);
            c.append("int64_t %s(int64_t);%n".formatted(function.getName()));
        }

        assertThat(Native.compile(c.toString())).exists();
    }

    @Test
    void theLimitThatSettingsKnowWithoutLoadingTheBindingsIsTheCores() {
        assertThat(sonde_h.SONDE_MAX_DEPTH()).isEqualTo(Core.MAX_DEPTH);
    }

    @Test
    void eachCodeOfAsyncGetCallTraceHasANameOfItsOwn() {
        assertThat(IntStream.rangeClosed(-10, 0).mapToObj(WalkResult::of).map(WalkResult::text))
                .doesNotHaveDuplicates()
                .doesNotContain(WalkResult.of(-11).text());
    }
}
