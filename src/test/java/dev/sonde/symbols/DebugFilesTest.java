package dev.sonde.symbols;

import static dev.sonde.symbols.Binaries.run;
import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sonde.testing.Native;
import dev.sonde.testing.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "It is about ELF libraries")
class DebugFilesTest {
    private final Path root = Scratch.folder();

    @ParameterizedTest
    @CsvSource({
        "sha1, FOLDER/test.debug",
        "none, FOLDER/test.debug",
        "none, FOLDER/.debug/test.debug",
        "none, ROOT/FOLDER/test.debug",
        "0xabcdef0123, ROOT/.build-id/ab/cdef0123.debug"
    })
    void strippedSymbolsAreFoundInADebugFile(String buildId, String place) throws IOException {
        Path library = Binaries.compile("-Wl,--build-id=" + buildId);
        Path moved = Path.of(place.replace("ROOT", root.toString())
                .replace("FOLDER", library.getParent().toString()));
        Files.createDirectories(moved.getParent());
        Files.move(split(library), moved);

        assertThat(nameOfHidden(library)).isEqualTo("hidden");
    }

    @ParameterizedTest
    @ValueSource(strings = {"sha1", "none"})
    void theDebugFileOfAnotherBuildIsIgnored(String buildId) throws IOException {
        Path library = Binaries.compile("-Wl,--build-id=" + buildId);
        Path other = Binaries.compile("-Wl,--build-id=" + buildId, "-Dhidden=imposter", "-Dcounter=other");
        Files.move(split(other), split(library), REPLACE_EXISTING);

        assertThat(nameOfHidden(library)).startsWith("libtest.so+0x");
    }

    @Test
    void aPipeInPlaceOfTheDebugFileIsNotOpened() throws IOException {
        Path library = Binaries.compile();
        Path debug = split(library);
        Files.delete(debug);
        run("mkfifo", debug);

        assertThat(nameOfHidden(library)).startsWith("libtest.so+0x");
    }

    private static Path split(Path library) {
        Path debug = library.resolveSibling("test.debug");
        run("objcopy", "--only-keep-debug", library, debug);
        run("objcopy", "--strip-all", "--add-gnu-debuglink=" + debug, library);
        return debug;
    }

    private String nameOfHidden(Path file) throws IOException {
        Native loaded = Native.load(file);
        Library library = new Library(ElfLocator.of(Binaries.mapping(Binaries.library(loaded))), root.toString());
        return library.symbolAt(loaded.call("where_hidden", 0) + 5);
    }
}
